// The build turns a style sheet into a module.

declare module "*.css";

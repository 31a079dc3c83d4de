import { dictionary } from "../host/locale";

export const t = dictionary({
  plugin: ["Safe Workbench", "安全工作台"],
  close: ["Close", "关闭"],
  broken: [
    "Safe Workbench could not show “{name}”: {cause}. Reload the page. If that does not help, update the plugin.",
    "安全工作台无法显示“{name}”：{cause}。请刷新页面；若仍未解决，请更新插件。",
  ],
});

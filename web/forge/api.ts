import type { Problems } from "../forms/draft";
import { CallError, method, sessionMethod } from "../host/call";
import { t } from "./words";

export interface Account {
  name: string;
  kind: string;
  host: string;
  user?: string;
  origin: string;
  url?: string;
  owners?: string[];
  hasToken: boolean;
}

export interface Project {
  path: string;
  enforcePush: boolean;
  grants: { account: string; owners?: string[] }[];
}

export interface Accounts {
  accounts: Account[];
  projects: Project[];
}

export interface Policy {
  project: string;
  enforcePush: boolean;
  rules: { off: boolean };
  allowedHosts: string[];
  ties?: { accounts: [string, string]; scope: string }[];
}

export interface Probe {
  status:
    | "ok"
    | "expired"
    | "rejected"
    | "forbidden"
    | "rate_limited"
    | "unreachable"
    | "redirected"
    | "unexpected"
    | "no_token";
  login?: string;
  expires?: string;
  detail: string;
}

export interface Decision {
  allowed: boolean;
  destination: string;
  reason: string;
  unresolved?: boolean;
}

export interface Denial {
  time: string;
  action: string;
  project?: string;
  destination?: string;
  detail?: string;
}

export interface GrantChange {
  grant: Record<string, string[]>;
  revoke: string[];
  enforcePush?: boolean;
}

export const listAccounts = method<null, Accounts>("forge/accounts");
export const saveAccount = method<{ name: string; isNew: boolean; fields: Record<string, string | boolean> }, Problems>(
  "forge/save",
);
export const removeAccount = method<string, unknown>("forge/remove");
export const probe = method<string, Probe>("forge/probe");
export const listDenials = method<null, Denial[]>("forge/denials");
export const getPolicy = sessionMethod<null, Policy>("forge/policy");
export const changeGrants = sessionMethod<GrantChange, Problems>("forge/grant");
export const tryRemote = sessionMethod<string, Decision[]>("forge/try");

/** Puts the refusal of a tie into the page's language. */
export function explainTie(error: unknown): never {
  throw error instanceof CallError && error.code === "tie" ? new Error(t("tieRefused")) : error;
}

/** What a grant of the account can cover: its host on any port, or the owner that it is limited to. */
export function scopeOf({ host, owners = [] }: Account) {
  return [host, ...owners].join("/");
}

/** The account's host as it would be typed: with a scheme or port that is not the usual one, and its owner. */
export function addressOf({ origin, owners = [] }: Account) {
  return [origin.replace(/^https:\/\//, ""), ...owners].join("/");
}

import { method } from "../host/call";

export interface Folder {
  path: string;
  encoding?: string;
  ready: boolean;
  problem?: string;
}

export interface CapturedPage {
  url: string;
  title: string;
  bytes: number;
  captured_at: string;
  recapture?: string;
}

export interface Overview {
  folders: Folder[];
  files: number;
  pages: number;
  chunks: number;
  bytes: number;
  problems: { source: string; cause: string }[];
  left_out: Record<string, number>;
  captured: CapturedPage[];
}

export interface Report {
  indexed: number;
  unchanged: number;
  removed: number;
}

export interface Progress {
  stage: "waiting" | "scanning" | "indexing" | "merging";
  done: number;
  total: number;
}

export interface Hit {
  source: string;
  title: string;
  heading?: string;
  start_line: number;
  /** Such as "slide 7". */
  place?: string;
  snippet: string;
  copies?: string[];
}

export interface Found {
  results: Hit[];
  unmatched?: string[];
}

export const getOverview = method<null, Overview>("kb/overview");
export const addFolder = method<{ path: string; encoding: string }, Report>("kb/add");
export const removeFolder = method<string, number>("kb/remove");
export const reindex = method<{ rebuild: boolean }, Report>("kb/reindex");
export const capture = method<string, CapturedPage>("kb/capture");
export const forget = method<string, object>("kb/forget");
export const search = method<{ query: string; source: string; phrase: string }, Found>("kb/search");

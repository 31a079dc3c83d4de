// The pushes that wait for the user. The sidebar loads this, so it holds no view.

import { useEffect } from "react";
import { useQuery } from "../forms/requests";
import { method } from "../host/call";
import { subscribe } from "../host/push";

export interface Commits {
  newest: { id: string; subject: string }[];
  total: number;
}

export interface Change {
  ref: string;
  old?: string;
  new?: string;
  discards?: Commits;
  adds?: Commits;
}

export interface Violation {
  rule: "protected_branch" | "direct_push" | "existing_tag" | "others_commits" | "secret" | "unchecked";
  ref?: string;
  detail?: string;
  commit?: string;
  file?: string;
  line?: number;
}

export interface Hold {
  id: number;
  time: string;
  project: string;
  destination: string;
  hold: "waiting" | "allowed";
  refs: Change[];
  violations: Violation[];
  moreSecrets?: boolean;
}

const listHolds = method<null, Hold[]>("forge/holds");
export const allowPush = method<number, unknown>("forge/allow");
export const dismissPush = method<number, unknown>("forge/dismiss");

const none = async (): Promise<Hold[]> => [];

/** Asks Go only while the forge feature is on. */
export function useHolds(on: boolean) {
  const query = useQuery(on ? listHolds : none);
  const { reload } = query;
  useEffect(() => subscribe("forge/holds", reload), [reload]);
  // A push may have been allowed in a terminal meanwhile.
  useEffect(() => {
    window.addEventListener("focus", reload);
    return () => window.removeEventListener("focus", reload);
  }, [reload]);
  return { ...query, waiting: query.data?.filter(({ hold }) => hold === "waiting").length ?? 0 };
}

export type Holds = ReturnType<typeof useHolds>;

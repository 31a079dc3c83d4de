// The part of dsh that the bridge uses. dsh's packages cannot be imported from
// a linked folder, so their types are described here.

import type { IncomingMessage, ServerResponse } from "node:http";
import type { Duplex } from "node:stream";

export type Json = null | boolean | number | string | Json[] | { [key: string]: Json };
export type Disposer = () => void | Promise<void>;

export interface Session {
  header: { id: string; cwd?: string; parentSession?: string; origin?: string };
}

export interface Agent {
  session: Session;
  ctx: Context;
  status: string;
}

export interface Execution {
  callId: string;
  name: string;
  arguments: unknown;
  agent?: Agent;
  signal: AbortSignal;
}

export interface TextBlock {
  type: "text";
  text: string;
}

export interface ToolResult {
  isError: boolean;
  content: TextBlock[];
  value?: unknown;
  meta?: unknown;
  error?: { message: string; info?: { name: string; code: string } };
}

export interface ToolDefinition<Value = never> {
  name: string;
  description: string;
  parameters: { properties?: Record<string, unknown> };
  output: {
    schema: unknown;
    render(args: unknown, value: Value): TextBlock[];
    presentationMeta?(args: unknown, value: Value): unknown;
  };
  execute(args: unknown, exec: Execution): Promise<unknown>;
  isConcurrencySafe?(args: unknown): boolean;
  presentCall?(args: unknown): unknown;
  presentResult?(args: unknown, result: ToolResult): unknown;
}

export interface Message {
  id: string;
  role: "user";
  content: TextBlock[];
  source: { kind: "plugin"; plugin: string; form: "notice"; summary: string };
}

export type CallDecision = { kind: "allow" | "ask" } | { kind: "deny"; reason: string };
export type StepDecision = { kind: "reject" } | { kind: "enter"; messages: Message[] };

export interface Events {
  "tools/pre-execute"(exec: Execution, next: () => Promise<CallDecision>): Promise<CallDecision>;
  "tools/execute"(exec: Execution, next: () => Promise<ToolResult>): Promise<ToolResult>;
  "approval/request"(request: { agent: Agent; callId?: string }, next: () => Promise<string>): Promise<string>;
  "agent/created"(payload: { agent: Agent }): void;
  "agent/disposed"(payload: { agent: Agent }): void;
  "agent/status"(payload: { agent: Agent; status: string }): void;
  "agent/pre-step"(
    payload: { agent: Agent; signal: AbortSignal },
    next: () => Promise<StepDecision>,
  ): Promise<StepDecision>;
  "session/event"(session: Session, event: { type: string; data: { turn?: number } }): void;
}

export interface Command {
  name: string;
  description: string;
  input: { hint: string };
  handler(invocation: {
    agent: Agent;
    rawInput: string;
    signal: AbortSignal;
  }): Promise<{ kind: "success" | "error"; text: string }>;
}

export interface Workspace {
  path: string;
  host: { rememberSessionPath(id: string, path: string): void };
  mutate(change: (record: { sessionIds: string[] }) => { sessionIds: string[] }): Promise<void>;
}

export interface Services {
  dshHomePath: (...segments: string[]) => string;
  agents: { list(): Agent[] };
  sessions: { get(id: string): Session | undefined; list(): Session[] };
  sessionPersistence: {
    list(): Promise<Session["header"][]>;
    locate(header: Session["header"]): { kind: string; path: string } | undefined;
  };
  workspaceRegistry: {
    archiveSession(id: string): Promise<void>;
    resolveByPath(path: string): Promise<Workspace | undefined>;
    enqueueOperation(operation: () => Promise<void>): Promise<void>;
    requireState(): { archivedSessionIds: string[] };
    setState(state: { archivedSessionIds: string[] }): Promise<void>;
  };
  webServer: {
    register(route: {
      kind: "prefix";
      path: string;
      handler(req: IncomingMessage, res: ServerResponse): unknown;
    }): Disposer;
    registerUpgrade(route: { path: string; handler(req: IncomingMessage, socket: Duplex): void }): Disposer;
  };
  connection: {
    rpc: {
      handle(
        channel: string,
        answer: (endpoint: string, payload: object, signal: AbortSignal) => Promise<{ ok: true; value: unknown }>,
        options: { authority: "loopback" },
      ): Disposer;
    };
  };
  sessionTitle: { get(session: Session): { title: string } | undefined };
  sandboxPolicy: { resolve(request: { session?: Session }): { mode: string } };
  jobs: {
    list(owner: Agent): { id: string; finishedAt?: number }[];
    onJobDone(listener: (job: { id: string }, owner?: Agent) => void): Disposer;
  };
  commands: { register(command: Command): Disposer };
  loader: { await(): Promise<void> };
  tools: Context["tools"];
  systemPrompt: { section(section: { name: string; order: number; text: string }): Disposer };
}

export interface Context {
  tools: {
    register<Value>(definition: ToolDefinition<Value>): Disposer;
    get(name: string, agent?: Agent): ToolDefinition | undefined;
    guard(judge: (exec: Execution) => string | undefined): Disposer;
  };
  get<Name extends keyof Services>(name: Name): Services[Name] | undefined;
  /** Calls use whenever all the named services are present. */
  inject<Name extends keyof Services>(names: Name[], use: (ctx: Context & Pick<Services, Name>) => void): unknown;
  on<Name extends keyof Events>(name: Name, listener: Events[Name], options?: { prepend: boolean }): Disposer;
  effect(start: () => Disposer): Disposer;
}

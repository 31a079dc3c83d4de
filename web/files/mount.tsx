// Where the Files tab and the changed-files bar go in dsh's page.

import { Button, IconFolderOpenOutline16, Modal } from "@deepseek-ai/dsh-client-ui-primitives";
import { type ComponentType, lazy, memo, Suspense, useEffect, useState } from "react";
import type { Context, SessionSlotProps } from "../host/dsh";
import { useLanguage } from "../host/locale";
import { link } from "../host/push";
import { addToSlot } from "../host/slots";
import { useStore } from "../host/store";
import { Bar } from "./Bar";
import { Dialogs, questions, report } from "./dialogs";
import { Banner } from "./parts";
import { t } from "./words";
import { followWorkspaces, useWorkspace, type Workspace } from "./workspace";
import "./files.css";

const VIEW = "dsh-safe-workbench-files";
const IS_LOOPBACK = /^(localhost|\[::1\]|127\.[\d.]+)$/.test(location.hostname);

const loadPanel = () => import("./panel/Panel");
const Panel = lazy(loadPanel);

/** What dsh's conversation store gives to the slots that share it. */
interface Props extends SessionSlotProps {
  actions: { setView(id: string): void; setInspect(target: { callId: string }): void };
}

export function mountFiles(ctx: Context) {
  ctx.effect(followWorkspaces);
  addToSlot({ name: "shell.overlay", id: "dsh-safe-workbench-dialogs" }, Dialogs);
  // dsh has no public way to switch tabs. The entry whose store can is there once its tabs' slot is.
  ctx.slots.inject("conversation.view", () => {
    const { store } = ctx.slots.entries("conversation.session")[0];
    const stops = [
      addToSlot({ name: "conversation.view", id: VIEW, order: 20, label: () => t("files"), store }, bySession(Tab)),
      addToSlot({ name: "conversation.input.dock", id: "dsh-safe-workbench-changes", store }, bySession(Dock)),
    ];
    return () => {
      for (const stop of stops) stop();
    };
  });
}

/** dsh renders its slots again for each token of an answer. Ours need only the session's id. */
function bySession(Component: ComponentType<Props>) {
  function Localised(props: Props) {
    useLanguage();
    return <Component {...props} />;
  }
  return memo(Localised, (before, after) => before.sessionId === after.sessionId && before.actions === after.actions);
}

function Tab(props: Props) {
  const workspace = useWorkspace(props);
  return (
    <div className="safe-wb-tab-view" data-conversation-composer-overlay="">
      <Suspense>
        {workspace && (
          <Panel
            key={props.sessionId}
            workspace={workspace}
            sessionId={props.sessionId}
            comeBack={() => props.actions.setView(VIEW)}
          />
        )}
      </Suspense>
    </div>
  );
}

function Dock(props: Props) {
  const { sessionId, actions, useSessions } = props;
  const workspace = useWorkspace(props);
  // Until its first prompt a session has no tabs, so the panel opens over it.
  const blank = useSessions((sessions) => sessions.byId[sessionId]?.blank);
  const [floating, setFloating] = useState(false);
  useEffect(() => {
    if (!blank) setFloating(false);
  }, [blank]);
  if (!workspace) return null;

  const showPanel = () => (blank ? setFloating(true) : actions.setView(VIEW));
  const openChange = (path: string) => {
    showPanel();
    void report(loadPanel().then(({ deskOf }) => deskOf(workspace).openChange(path)));
  };
  const showCall = (callId: string) => {
    actions.setInspect({ callId });
    actions.setView("trajectory");
  };
  // Esc is meant for a question on top, if there is one.
  const close = () => questions.get().length === 0 && setFloating(false);
  return (
    <>
      {blank && (
        <div className="safe-wb-launcher">
          <Button size="sm" icon={<IconFolderOpenOutline16 />} onClick={showPanel}>
            {t("browse")}
          </Button>
        </div>
      )}
      <Trouble workspace={workspace} />
      <Bar workspace={workspace} openChange={openChange} showCall={showCall} />
      <Modal open={floating} headless title={t("files")} className="safe-wb-floating" onClose={close}>
        <Trouble workspace={workspace} />
        <Suspense>
          <Panel workspace={workspace} sessionId={sessionId} comeBack={showPanel} close={close} />
        </Suspense>
      </Modal>
    </>
  );
}

function Trouble({ workspace }: { workspace: Workspace }) {
  const problem = useStore(workspace.problem);
  const text = useStore(link) === "down" ? t(IS_LOOPBACK ? "down" : "notLocal") : problem;
  return text ? (
    <div className="safe-wb-bar">
      <Banner text={text} />
    </div>
  ) : null;
}

import { Button } from "@deepseek-ai/dsh-client-ui-primitives";
import { Failure, List, Row } from "../forms/layout";
import { useAction } from "../forms/requests";
import { TabbedDialog } from "../forms/TabbedDialog";
import { formatTime } from "../forms/words";
import type { SlotProps } from "../host/dsh";
import { useStore } from "../host/store";
import { Manager } from "./Manager";
import { restore, shelf } from "./shelf";
import { t } from "./words";

export default function SessionsDialog({ onClose, ...slot }: SlotProps & { onClose(): void }) {
  const tabs = [
    { label: t("sessions"), content: <Manager {...slot} /> },
    { label: t("trash"), content: <Trash /> },
  ];
  return <TabbedDialog title={t("manage")} tabs={tabs} onClose={onClose} />;
}

function Trash() {
  const { trash, trashDir, error } = useStore(shelf);
  const restoring = useAction();
  return (
    <>
      <p className="wb-intro">{t("trashIntro", { dir: trashDir })}</p>
      <Failure text={restoring.error ?? error} />
      <List items={trash} keyOf={({ id }) => id} empty={t("emptyTrash")}>
        {({ id, title, workspace, deletedAt, moved }) => (
          <Row
            name={title || id}
            detail={[workspace, formatTime(deletedAt), !moved && t("postponed")].filter(Boolean).join(" · ")}
          >
            <Button
              variant="outline"
              size="sm"
              disabled={restoring.busy}
              onClick={() => restoring.run(() => restore(id))}
            >
              {t("restore")}
            </Button>
          </Row>
        )}
      </List>
    </>
  );
}

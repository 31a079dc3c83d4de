import { TabbedDialog } from "../forms/TabbedDialog";
import type { SlotProps } from "../host/dsh";
import { Manager } from "./Manager";
import { Trash } from "./Trash";
import { t } from "./words";

export default function SessionsDialog({ onClose, ...slot }: SlotProps & { onClose(): void }) {
  const tabs = [
    { label: t("sessions"), content: <Manager {...slot} /> },
    { label: t("trash"), content: <Trash /> },
  ];
  return <TabbedDialog title={t("manage")} tabs={tabs} onClose={onClose} />;
}

import { lazy } from "react";
import { dictionary } from "../host/locale";
import { addToSlot } from "../host/slots";

const t = dictionary({
  workbench: ["Safe Workbench", "安全工作台"],
  notify: ["Notifications", "通知"],
  kb: ["Knowledge", "知识库"],
});

export function mountSettings() {
  addToSlot(
    { name: "settings.plugins.tab", id: "dsh-safe-workbench", order: 5, label: () => t("workbench") },
    lazy(() => import("./PluginTab")),
  );
  addToSlot(
    { name: "settings.section", id: "dsh-safe-workbench-kb", order: 60, label: () => t("kb") },
    lazy(() => import("../kb/KnowledgePage")),
  );
  addToSlot(
    { name: "settings.section", id: "dsh-safe-workbench-notify", order: 61, label: () => t("notify") },
    lazy(() => import("../notify/NotifyPage")),
  );
}

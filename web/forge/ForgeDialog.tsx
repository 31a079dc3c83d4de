import { type ReactNode, useCallback } from "react";
import { Loaded } from "../forms/layout";
import { useQuery } from "../forms/requests";
import { TabbedDialog } from "../forms/TabbedDialog";
import { useSettingsDraft } from "../settings/SettingsForm";
import { useAccountDraft } from "./AccountForm";
import { AccountsTab } from "./AccountsTab";
import { type Accounts, getPolicy, listAccounts, type Policy } from "./api";
import { GrantsTab, useGrantsDraft } from "./GrantsTab";
import { PolicyTab } from "./PolicyTab";
import { t } from "./words";

/** Grants and policy are those of the session's workspace. */
export default function ForgeDialog({ sessionId = "", onClose }: { sessionId?: string; onClose(): void }) {
  const query = useQuery(
    useCallback(async () => {
      const [accounts, policy] = await Promise.all([
        listAccounts(null),
        sessionId ? getPolicy(sessionId, null) : undefined,
      ]);
      return { ...accounts, policy };
    }, [sessionId]),
  );
  const loaded = (draw: (data: Accounts & { policy?: Policy }) => ReactNode) => <Loaded query={query}>{draw}</Loaded>;
  const common = { sessionId, onChange: query.reload };
  const tabs = [
    {
      label: t("grants"),
      unsaved: useGrantsDraft(query.data?.policy?.project).dirty,
      content: loaded(({ policy, ...data }) =>
        policy ? (
          <GrantsTab {...common} {...data} path={policy.project} />
        ) : (
          <p className="safe-wb-hint safe-wb-none">{t("noWorkspace")}</p>
        ),
      ),
    },
    {
      label: t("accounts"),
      unsaved: useAccountDraft().dirty,
      content: loaded((data) => <AccountsTab {...data} onChange={query.reload} />),
    },
    {
      label: t("policy"),
      unsaved: useSettingsDraft("forge").dirty,
      content: loaded(({ policy }) => <PolicyTab {...common} policy={policy} />),
    },
  ];
  return <TabbedDialog title={t("title")} tabs={tabs} onClose={onClose} />;
}

import { type ReactNode, useCallback } from "react";
import { Loaded } from "../forms/layout";
import { useQuery } from "../forms/requests";
import { TabbedDialog } from "../forms/TabbedDialog";
import { useSettingsDraft } from "../settings/SettingsForm";
import { useAccountDraft } from "./AccountForm";
import { AccountsTab } from "./AccountsTab";
import { type Accounts, getPolicy, listAccounts, type Policy } from "./api";
import { GrantsTab, useGrantsDraft } from "./GrantsTab";
import { HoldsTab } from "./HoldsTab";
import type { Holds } from "./holds";
import { PolicyTab } from "./PolicyTab";
import { t } from "./words";

interface Props {
  sessionId?: string;
  holds: Holds;
  onClose(): void;
}

/** Grants and policy are those of the session's workspace. */
export default function ForgeDialog({ sessionId = "", holds, onClose }: Props) {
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
          <GrantsTab {...common} {...data} policy={policy} />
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
    { label: t("holds"), content: <HoldsTab holds={holds} /> },
  ];
  return <TabbedDialog title={t("title")} tabs={tabs} first={holds.waiting ? tabs.length - 1 : 0} onClose={onClose} />;
}

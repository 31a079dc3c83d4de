import { useEffect, useRef } from "react";
import { Failure, List, Loaded, Page, Section, Verdict } from "../forms/layout";
import { useAction, useQuery } from "../forms/requests";
import { formatTime } from "../forms/words";
import { method } from "../host/call";
import { dictionary } from "../host/locale";
import { SettingsForm, useSettingsDraft } from "../settings/SettingsForm";
import { Button } from "../ui/controls";

const t = dictionary({
  title: ["Notifications", "通知"],
  intro: [
    "Hear when a long task has ended, or the agent is waiting for you.",
    "长任务结束或 Agent 等待你处理时提醒你。",
  ],
  test: ["Test", "测试"],
  send: ["Send a test", "发送测试通知"],
  saveFirst: ["Save first: a test uses the saved settings.", "请先保存：测试使用的是已保存的设置。"],
  desktop: ["Desktop", "桌面通知"],
  sound: ["Sound", "提示音"],
  webhook: ["Webhook", "Webhook"],
  trial: ["{channel}: {status}", "{channel}：{status}"],
  sent: ["sent", "已发送"],
  off: ["off", "未启用"],
  unavailable: ["not available on this machine", "本机不支持"],
  failed: ["failed", "失败"],
  waiting: ["to be tried again", "等待重试"],
  delivered: ["delivered", "已送达"],
  last: ["Last webhook: {state}", "最近一次 Webhook：{state}"],
  attempts: ["1 attempt|{n} attempts", "尝试了 {n} 次"],
  never: ["No webhook has been sent yet.", "还没有发送过 Webhook。"],
});

interface Trial {
  channel: "desktop" | "sound" | "webhook";
  status: "sent" | "off" | "unavailable" | "failed";
  detail?: string;
}

interface Delivery {
  payload: { title: string; message: string };
  created: string;
  state: "waiting" | "delivered" | "failed";
  attempts: number;
  detail?: string;
}

const sendTest = method<null, Trial[]>("notify/test");
const lastDelivery = method<null, Delivery | null>("notify/last");

const TONES = {
  sent: "done",
  delivered: "done",
  failed: "error",
  off: "warning",
  unavailable: "warning",
  waiting: "warning",
} as const;

export default function NotifyPage() {
  const last = useQuery(lastDelivery);
  const test = useAction<Trial[]>();
  const { dirty } = useSettingsDraft("notify");
  const end = useRef<HTMLDivElement>(null);
  useEffect(() => {
    if (test.result) end.current?.scrollIntoView({ block: "nearest" });
  }, [test.result]);
  const send = (
    <Button
      variant="outline"
      size="sm"
      disabled={dirty || test.busy}
      onClick={() => test.run(() => sendTest(null).finally(last.reload))}
    >
      {t("send")}
    </Button>
  );
  return (
    <Page title={t("title")} intro={t("intro")}>
      <SettingsForm group="notify" label={t("title")} />
      <Section title={t("test")} action={send}>
        {dirty && <p className="safe-wb-hint">{t("saveFirst")}</p>}
        <Failure text={test.error} />
        <List items={test.result ?? []} keyOf={({ channel }) => channel}>
          {({ channel, status, detail }) => (
            <Verdict
              tone={TONES[status]}
              text={t("trial", { channel: t(channel), status: t(status) })}
              details={status === "off" ? [] : [detail]}
            />
          )}
        </List>
        <Loaded query={last}>
          {(delivery) => (delivery ? <LastDelivery {...delivery} /> : <p className="safe-wb-hint">{t("never")}</p>)}
        </Loaded>
      </Section>
      <div ref={end} />
    </Page>
  );
}

function LastDelivery({ payload, created, state, attempts, detail }: Delivery) {
  const summary = [formatTime(created), t("attempts", { n: attempts }), payload.title, payload.message].join(" · ");
  return <Verdict tone={TONES[state]} text={t("last", { state: t(state) })} details={[summary, detail]} />;
}

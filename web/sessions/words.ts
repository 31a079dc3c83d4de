import { dictionary } from "../host/locale";

export const t = dictionary({
  pinned: ["Pinned", "已置顶"],
  pin: ["Pin session", "置顶会话"],
  unpin: ["Unpin session", "取消置顶"],
  now: ["now", "刚刚"],
  minutes: ["{n}min", "{n}分钟"],
  hours: ["{n}h", "{n}小时"],
  days: ["{n}d", "{n}天"],

  manage: ["Manage sessions", "管理会话"],
  sessions: ["Sessions", "会话"],
  workspace: ["Workspace", "工作区"],
  filter: ["Filter by title", "按标题筛选"],
  all: ["Select all", "全选"],
  none: ["No sessions here.", "这里没有会话。"],
  running: ["Running", "运行中"],
  archived: ["Archived", "已归档"],
  unreviewed: ["1 unreviewed change|{n} unreviewed changes", "{n} 处改动未审阅"],
  delete: ["Delete", "删除"],
  selected: ["{n} selected", "已选 {n} 个"],
  question: ["Delete this session?|Delete these {n} sessions?", "删除这 {n} 个会话？"],
  kept: [
    "Deleted sessions stay in the trash for 30 days, and can be restored from there.",
    "删除的会话会在回收站保留 30 天，期间可以恢复。",
  ],
  warning: [
    "1 of them has changes that you have not reviewed.|{n} of them have changes that you have not reviewed.",
    "其中 {n} 个会话还有未审阅的改动。",
  ],
  stayPending: [
    "The files stay as the agent left them, and “dsh-plugin review” can still take the changes back.",
    "文件会保持 Agent 修改后的样子，仍可用“dsh-plugin review”撤回这些改动。",
  ],
  unchecked: ["Unreviewed changes could not be looked for.", "无法检查是否有未审阅的改动。"],
  deleted: ["Deleted 1 session.|Deleted {n} sessions.", "已删除 {n} 个会话。"],
  refused: ["“{title}” is running, and was not deleted. Stop it first.", "“{title}”正在运行，未被删除。请先停止它。"],
  undeleted: ["“{title}” was not deleted.", "“{title}”未被删除。"],
  trash: ["Trash", "回收站"],
  trashIntro: ["Logs stay in {dir} for 30 days.", "日志会在 {dir} 中保留 30 天。"],
  emptyTrash: ["The trash is empty.", "回收站是空的。"],
  postponed: ["still open in dsh, so its log moves at the next start", "dsh 仍打开着它，日志将在下次启动时移入"],
  restore: ["Restore", "恢复"],
  restoreAll: ["Restore all", "全部恢复"],
  restoreShown: ["Restore this one|Restore these {n}", "恢复这 {n} 个"],
  restored: ["Restored 1 session.|Restored {n} sessions.", "已恢复 {n} 个会话。"],
  stillListed: [
    "dsh has 1 of them open, and lists it until it next starts.|dsh has {n} of them open, and lists those until it next starts.",
    "其中 {n} 个仍被 dsh 打开，在下次启动前还会显示在列表中。",
  ],
  outdated: [
    "dsh's own list of sessions may not show this until the page is reloaded.",
    "dsh 自己的会话列表可能要在刷新页面后才会更新。",
  ],
  reload: ["Reload the page", "刷新页面"],
  unrestored: ["“{title}” was not restored.", "“{title}”未能恢复。"],
});

const MINUTE_MS = 60_000;

/** How long ago, as short as in dsh's own list. */
export function age(time: number) {
  const minutes = Math.floor((Date.now() - time) / MINUTE_MS);
  if (minutes < 1) return t("now");
  if (minutes < 60) return t("minutes", { n: minutes });
  if (minutes < 24 * 60) return t("hours", { n: Math.floor(minutes / 60) });
  return t("days", { n: Math.floor(minutes / 24 / 60) });
}

import { language } from "../dsh/language";
import { dictionary } from "../host/locale";

export const t = dictionary({
  save: ["Save", "保存"],
  discard: ["Discard", "放弃修改"],
  unsaved: ["Unsaved", "未保存"],
  saved: ["Saved", "已保存"],
  refused: ["Nothing was saved. Correct the marked fields.", "没有保存任何内容，请修改标出的字段。"],
  cancel: ["Cancel", "取消"],
  retry: ["Try again", "重试"],
  working: ["Working…", "正在处理…"],
  loading: ["Loading…", "正在加载…"],
  more: ["Show more ({n} left)", "显示更多（还有 {n} 项）"],
});

export const formatCount = (count: number) => count.toLocaleString(language());

export function formatBytes(bytes: number) {
  const power = Math.min(3, Math.floor(Math.log10(bytes || 1) / 3));
  return `${(bytes / 1000 ** power).toLocaleString(language(), { maximumFractionDigits: 1 })} ${["B", "kB", "MB", "GB"][power]}`;
}

export function formatTime(time: string | number) {
  return new Date(time).toLocaleString(language(), { dateStyle: "medium", timeStyle: "short" });
}

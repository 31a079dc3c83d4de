import { dictionary } from "../host/locale";

export const t = dictionary({
  title: ["Knowledge base", "知识库"],
  intro: [
    "Your folders and saved web pages, indexed on this machine for the agent to search.",
    "在本机为你的文件夹和保存的网页建立索引，供 Agent 检索。",
  ],
  files: ["Files", "文件"],
  pages: ["Web pages", "网页"],
  chunks: ["Chunks", "分块"],
  bytes: ["On disk", "占用磁盘"],
  search: ["Search", "搜索"],
  query: ["Words to search for", "要搜索的词"],
  phrase: ["Exact phrase", "完整短语"],
  source: ["Only in folder or URL", "限定文件夹或网址"],
  unmatched: ["These words matched nothing: {words}", "以下词语没有任何匹配：{words}"],
  alsoIn: ["Also in: {sources}", "也见于：{sources}"],
  leftOut: ["Left out: {kinds}", "未收录：{kinds}"],
  captureAgain: ["Capture again", "重新抓取"],
  damaged: ["An earlier release may have lost some of its text", "旧版本可能丢失了此网页的部分文字"],
  noMatch: ["No passage matches.", "没有匹配的片段。"],
  folders: ["Folders", "文件夹"],
  noFolders: ["No folder yet. Add one below.", "还没有文件夹，请在下方添加。"],
  path: ["Full path of a folder or file", "文件夹或文件的完整路径"],
  encoding: ["Encoding of files that are not Unicode", "非 Unicode 文件的编码"],
  unicode: ["Unicode", "Unicode"],
  add: ["Add", "添加"],
  remove: ["Remove", "移除"],
  removeQuestion: ["Forget this folder? Its files are untouched.", "从知识库中移除此文件夹？其中的文件不受影响。"],
  ready: ["Indexed", "已索引"],
  notReady: ["Not fully indexed yet", "尚未索引完"],
  reindex: ["Reindex", "更新索引"],
  rebuild: ["Rebuild", "重建索引"],
  reindexHelp: ["Read the files that have changed", "只读取有变化的文件"],
  rebuildHelp: ["Make the whole index again", "从头建立整个索引"],
  waiting: ["Waiting for other indexing to end…", "正在等待其他索引任务结束…"],
  scanning: ["Looking for changes…", "正在查找变化…"],
  indexing: ["Indexing {done} of {total}…", "正在索引 {done} / {total}…"],
  merging: ["Merging the index…", "正在合并索引…"],
  report: [
    "Indexed {indexed}, unchanged {unchanged}, removed {removed}.",
    "已索引 {indexed} 个，未变化 {unchanged} 个，已移除 {removed} 个。",
  ],
  skipped: ["Skipped files", "跳过的文件"],
  captured: ["Captured pages", "已保存的网页"],
  noPages: ["No page yet. Capture one below, or ask the agent to.", "还没有网页。可以在下方抓取，或让 Agent 抓取。"],
  address: ["Address of a web page", "网页地址"],
  capture: ["Capture", "抓取"],
  delete: ["Delete", "删除"],
  deleteQuestion: ["Delete the stored copy of this page?", "删除此网页已保存的副本？"],
  options: ["Options", "选项"],
});

const places = dictionary<string>({
  page: ["page {n}", "第 {n} 页"],
  slide: ["slide {n}", "第 {n} 张幻灯片"],
  sheet: ["sheet {n}", "第 {n} 个工作表"],
  chapter: ["chapter {n}", "第 {n} 章"],
  cell: ["cell {n}", "第 {n} 个单元格"],
});

export function placeName(place: string) {
  const [unit, n] = place.split(" ");
  return places(unit, { n });
}

const reasons = dictionary<string>({
  "without an extension": ["without an extension", "没有扩展名"],
  "ignored or hidden": ["ignored or hidden", "已忽略或隐藏"],
  secret: ["secret", "机密文件"],
  "linked or special": ["linked or special", "链接或特殊文件"],
});

export const leftOutName = (kind: string) => (kind.startsWith(".") ? kind : reasons(kind));

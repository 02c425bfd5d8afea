// The marking screen. Every `html` field was sanitized by the server, and all other text is set as text.

const PREFETCH_COUNT = 8;
const MAX_CODE_VARIANTS = 3;
const MAX_SAVED_COMMENTS = 9;
// Looked up once, before any answer is on the page.
const ui = Object.fromEntries([...document.querySelectorAll("[id]")].map((element) => [element.id, element]));
const config = JSON.parse(ui.config.textContent);
const store = new (config.packet ? PacketStore : ServerStore)(config, showSaveState, handleReplies);
// `draft` is the mark being edited, and is null until the answer is on screen.
const state = { questions: [], question: null, index: 0, draft: null, undoStack: [] };

function createElement(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

function formatNumber(value) {
  return String(Math.round(value * 100) / 100);
}

function parseNumber(text) {
  const normalized = text.normalize("NFKC").replace("。", ".").trim();
  return normalized === "" ? NaN : Number(normalized);
}

function isMarked({ mark, isStale }) {
  return (mark.rubric !== null || mark.share !== null) && !isStale;
}

function getAnswer() {
  return state.question.answers[state.index];
}

function listUnmarkedPeers(answer) {
  return state.question.answers.filter((other) => other !== answer && other.group === answer.group && !isMarked(other));
}

function listVariants(answer) {
  const variants = new Map(listUnmarkedPeers(answer).map((peer) => [peer.digest, peer]));
  variants.delete(answer.digest);
  return [...variants.values()].slice(0, state.question.isExercise ? MAX_CODE_VARIANTS : undefined);
}

function computeScore(mark) {
  const { points, rubric } = state.question;
  if (mark.rubric === null) return mark.share === null ? null : mark.share * points;
  const sum = rubric.filter(({ id }) => mark.rubric.includes(id)).reduce((total, item) => total + item.points, 0);
  return Math.min(points, Math.max(0, sum));
}

function showSaveState(text, hasFailed) {
  Object.assign(ui["save-state"], { textContent: text, className: hasFailed ? "failed" : "" });
}

function showNotice(text) {
  Object.assign(ui.notice, { textContent: text, hidden: !text });
}

function handleReplies(request, replies) {
  const messages = {
    conflict: "有一份作答刚在别处批改过，保留了那边的结果。它现在就在屏幕上，要改请再保存一次。",
    changed: "已保存，但这位学生刚交了新的答案。刷新页面后请再批一次。",
    removed: "有一份提交已经不再计分，对它的批改没有保存。",
  };
  replies.forEach(({ status, mark }, replyIndex) => {
    if (status === "saved") return;
    const answers = state.question?.key === request.question ? state.question.answers : [];
    const index = answers.findIndex(({ id }) => id === request.marks[replyIndex].id);
    if (status === "conflict" && index >= 0) {
      answers[index].mark = mark;
      showAnswer(index);
    }
    showNotice(status === "conflict" && index < 0 ? "有一份作答刚在别处批改过，保留了那边的结果。" : messages[status]);
  });
}

async function openQuestion(key) {
  state.draft = null;
  const question = await store.loadQuestion(key);
  Object.assign(state, { question, undoStack: [] });
  location.replace(`#${encodeURIComponent(key)}`);
  ui.questions.value = key;
  ui.prompt.innerHTML = question.promptHtml;
  ui["rubric-title"].textContent = question.isExercise ? "没有对上已知错误的代码" : "评分要点";
  if (question.isExercise) ui.guide.textContent = "这些代码已经自动评过分。觉得不公道就填一个分数；表现完全一样的代码可以一起改。";
  else ui.guide.innerHTML = question.guideHtml;
  ui["key-help"].hidden = !question.rubric.length;
  if (ui["edit-rubric"]) ui["edit-rubric"].hidden = question.isExercise;
  document.querySelector("main").hidden = false;
  await showAnswer(Math.max(0, question.answers.findIndex((answer) => !isMarked(answer))));
}

async function showAnswer(index) {
  const { question } = state;
  Object.assign(state, { index, draft: null });
  const answer = getAnswer();
  const visible = [answer, ...listVariants(answer)];
  const upcoming = question.answers.slice(index + 1).filter((other) => !isMarked(other) && other.digest !== answer.digest).slice(0, PREFETCH_COUNT);
  const listUnloaded = (answers) => [...new Set(answers)].filter(({ html }) => html === undefined);
  if (listUnloaded(visible).length) {
    // An answer whose content is on screen already, under another student, needs no request.
    for (const other of listUnloaded(visible)) other.html = question.answers.find(({ digest, html }) => digest === other.digest && html !== undefined)?.html;
    if (listUnloaded(visible).length) await store.loadContents(question, listUnloaded([...visible, ...upcoming]));
    if (state.question !== question || state.index !== index) return;
  }
  if (listUnloaded(upcoming.slice(0, PREFETCH_COUNT / 2)).length) store.loadContents(question, listUnloaded(upcoming)).catch(() => {});
  state.draft = structuredClone(answer.mark);
  if (computeScore(state.draft) === null && question.rubric.length) state.draft.rubric = [];
  renderAnswer(answer, visible.slice(1));
  renderRubric();
  renderProgress();
  renderSavedComments();
}

function renderAnswer(answer, variants) {
  const { answers, isExercise, points } = state.question;
  const peerCount = listUnmarkedPeers(answer).length;
  ui.position.textContent = `第 ${state.index + 1} / ${answers.length} 份`;
  ui.author.textContent = ui["show-names"]?.checked ? `${answer.id} ${answer.name}` : "";
  ui.state.textContent = answer.isStale ? "答案变了，分数是给旧答案的" : isMarked(answer) ? "已批改" : isExercise ? "自动评分" : "未批改";
  ui.answer.innerHTML = answer.html;
  const links = Object.entries(answer.documents ?? {}).map(([, file], index) =>
    createElement("a", { href: config.documentUrl + encodeURIComponent(file) }, ` 附件 ${index + 1}（${file.split(".").pop()}）`),
  );
  ui.documents.replaceChildren(...(links.length ? ["笔记本里没有作答，答案可能在这里：", ...links] : []));
  ui.group.hidden = ui["save-group"].hidden = !peerCount;
  ui["group-title"].textContent = `另有 ${peerCount} 份${isExercise ? "代码在每组数据上的表现都一样" : variants.length ? "几乎一样，写法如下" : "一字不差"}`;
  ui.variants.replaceChildren(...variants.map(({ html }) => createElement("div", { innerHTML: html })));
  ui["save-group"].replaceChildren(`${peerCount + 1} 份一起保存 `, createElement("kbd", {}, "Shift+Enter"));
  ui.points.textContent = `/ ${formatNumber(points)}${answer.bonus ? `，另有加分 ${formatNumber(answer.bonus)}` : ""}`;
  ui.score.placeholder = answer.autoScore === null ? "" : formatNumber(answer.autoScore);
  ui.comment.value = state.draft.comment;
  ui.reading.scrollTop = 0;
}

function renderRubric(keepTypedScore = false) {
  const buttons = state.question.rubric.map((item, index) => {
    const label = [createElement("kbd", {}, index < 9 ? String(index + 1) : "·"), createElement("b", {}, `${formatNumber(item.points)} 分`)];
    const button = createElement("button", { className: "item", onclick: () => toggleItem(index) }, ...label, createElement("span", { innerHTML: item.html }));
    button.setAttribute("aria-pressed", Boolean(state.draft.rubric?.includes(item.id)));
    return button;
  });
  ui.rubric.replaceChildren(...buttons);
  const score = computeScore(state.draft);
  if (!keepTypedScore) ui.score.value = score === null ? "" : formatNumber(score);
}

function renderProgress() {
  const { key, answers } = state.question;
  const doneCount = answers.filter(isMarked).length;
  Object.assign(state.questions.find((question) => question.key === key), { doneCount });
  state.questions.forEach(({ title, isExercise, count, doneCount }, index) => {
    ui.questions.options[index].textContent = isExercise ? `代码：${title}（${count} 份，可以不看）` : `${title}（${doneCount}/${count}）`;
  });
  Object.assign(ui.progress, { value: doneCount, max: answers.length });
  ui["progress-text"].textContent = `已批 ${doneCount} / ${answers.length}`;
  ui.undo.disabled = !state.undoStack.length;
}

function renderSavedComments() {
  const counts = new Map();
  for (const { mark } of state.question.answers) if (mark.comment) counts.set(mark.comment, (counts.get(mark.comment) ?? 0) + 1);
  const comments = [...counts.keys()].sort((a, b) => counts.get(b) - counts.get(a)).slice(0, MAX_SAVED_COMMENTS);
  ui["saved-comments"].replaceChildren(
    ...comments.map((comment, index) => createElement("button", { title: `Alt+${index + 1}：${comment}`, onclick: () => insertComment(comment) }, comment)),
  );
}

function insertComment(comment) {
  ui.comment.value = ui.comment.value.includes(comment) ? ui.comment.value : [ui.comment.value, comment].filter(Boolean).join("\n");
}

function toggleItem(index) {
  const item = state.question.rubric[index];
  if (!item) return;
  const selected = state.draft.rubric ?? [];
  Object.assign(state.draft, { share: null, rubric: selected.includes(item.id) ? selected.filter((id) => id !== item.id) : [...selected, item.id] });
  renderRubric();
}

function selectFullScore() {
  const { rubric } = state.question;
  Object.assign(state.draft, rubric.length ? { share: null, rubric: rubric.filter(({ points }) => points > 0).map(({ id }) => id) } : { share: 1, rubric: null });
  renderRubric();
}

function readTypedScore() {
  const isEmpty = ui.score.value.trim() === "";
  Object.assign(state.draft, { rubric: null, share: isEmpty ? null : parseNumber(ui.score.value) / state.question.points });
  renderRubric(true);
}

function applyChanges(changes) {
  for (const { answer, mark } of changes) Object.assign(answer, { mark, isStale: false });
  store.saveMarks(state.question, changes);
}

function saveAndAdvance(includeGroup) {
  const { question, draft, index } = state;
  const isValid = draft.rubric !== null || (draft.share === null ? question.isExercise : draft.share >= 0 && draft.share <= 1);
  if (!isValid) {
    showNotice(`请填一个 0 到 ${formatNumber(question.points)} 之间的分数。`);
    return ui.score.select();
  }
  showNotice("");
  document.activeElement.blur();
  const mark = { ...draft, comment: ui.comment.value.trim() };
  const answers = [getAnswer(), ...(includeGroup ? listUnmarkedPeers(getAnswer()) : [])];
  // Undoing cannot make a confirmed mark stale again, so it clears that mark.
  const restored = answers.map((answer) => (answer.isStale ? { ...answer.mark, rubric: null, share: null } : answer.mark));
  state.undoStack.push({ index, answers, restored });
  applyChanges(answers.map((answer) => ({ answer, mark, previous: answer.mark })));
  const isPending = (answer) => !isMarked(answer) && !answers.includes(answer);
  const following = question.answers.findIndex((answer, other) => other > index && isPending(answer));
  const nextIndex = following >= 0 || question.isExercise ? following : question.answers.findIndex(isPending);
  return nextIndex >= 0 ? showAnswer(nextIndex) : finishQuestion();
}

async function finishQuestion() {
  await showAnswer(state.index);
  const nextQuestion = state.questions.find(({ isExercise, count, doneCount }) => !isExercise && doneCount < count);
  const ending = config.packet ? "全部批完了。请点右上角的“导出结果”，把下载的文件发给老师。" : "简答题全部批完了。";
  showNotice(nextQuestion ? "这道题批完了。" : ending);
  if (nextQuestion) {
    const button = createElement("button", { className: "link", id: "next-question" }, `下一题：${nextQuestion.title}`);
    button.onclick = () => (showNotice(""), openQuestion(nextQuestion.key));
    ui.notice.append(button);
  }
}

function undoLastSave() {
  const saved = state.undoStack.pop();
  if (!saved) return;
  applyChanges(saved.answers.map((answer, index) => ({ answer, mark: saved.restored[index], previous: answer.mark })));
  showNotice("");
  showAnswer(saved.index);
}

function moveBy(step) {
  if (state.question.answers[state.index + step]) showAnswer(state.index + step);
}

function addRubricRow({ id, text, points }) {
  const row = createElement("div", { className: "rubric-row" });
  row.dataset.id = id;
  row.append(
    createElement("input", { value: Number(points.toFixed(6)), ariaLabel: "分值" }),
    createElement("textarea", { value: text, rows: 2, ariaLabel: "要点" }),
    createElement("button", { onclick: () => row.remove() }, "删除"),
  );
  ui["rubric-rows"].append(row);
}

function openRubricDialog() {
  ui["rubric-rows"].replaceChildren();
  ui["rubric-error"].textContent = "";
  state.question.rubric.forEach(addRubricRow);
  ui["rubric-dialog"].showModal();
}

async function saveRubric() {
  const rows = [...ui["rubric-rows"].children];
  const rubric = rows.map((row) => ({ id: row.dataset.id, points: parseNumber(row.children[0].value), text: row.children[1].value }));
  try {
    state.question.rubric = await store.saveRubric(state.question, rubric);
    ui["rubric-dialog"].close();
    document.activeElement.blur();
    renderRubric();
  } catch (error) {
    ui["rubric-error"].textContent = error.message;
  }
}

function handleKey(event) {
  if (ui["rubric-dialog"].open || event.isComposing || !state.draft || event.target === ui.questions) return;
  const digit = /^(?:Digit|Numpad)(\d)$/.exec(event.code)?.[1];
  const isTyping = event.target === ui.comment || event.target === ui.score;
  const letterActions = {
    KeyA: selectFullScore,
    KeyC: () => ui.comment.focus(),
    KeyS: () => ui.score.select(),
    KeyZ: undoLastSave,
    ArrowLeft: () => moveBy(-1),
    ArrowRight: () => moveBy(1),
  };
  let action;
  // A held Enter must not give 0 to answers that nobody has read. In the comment, Shift+Enter is a line break.
  if (event.key === "Enter" && !(event.shiftKey && event.target === ui.comment)) action = () => event.repeat || saveAndAdvance(event.shiftKey);
  else if (event.key === "Escape") action = () => event.target.blur?.();
  else if (digit && event.altKey) action = () => ui["saved-comments"].children[digit - 1]?.click();
  else if (isTyping || event.altKey || ((event.ctrlKey || event.metaKey) && event.code !== "KeyZ")) return;
  else action = digit ? () => toggleItem(digit - 1) : letterActions[event.code];
  if (action) {
    event.preventDefault();
    action();
  }
}

async function startScreen() {
  const whenReady = (action) => () => state.draft && action();
  addEventListener("keydown", handleKey);
  addEventListener("unhandledrejection", ({ reason }) => showNotice(`出错了：${reason.message}。请刷新页面。`));
  ui.questions.onchange = () => (ui.questions.blur(), showNotice(""), openQuestion(ui.questions.value));
  ui.score.oninput = whenReady(readTypedScore);
  ui.score.onfocus = () => ui.score.select();
  ui.save.onclick = whenReady(() => saveAndAdvance(false));
  ui["save-group"].onclick = whenReady(() => saveAndAdvance(true));
  ui.previous.onclick = whenReady(() => moveBy(-1));
  ui.next.onclick = whenReady(() => moveBy(1));
  ui.undo.onclick = whenReady(undoLastSave);
  ui["add-item"].onclick = () => addRubricRow({ id: `added-${Date.now()}`, text: "", points: 1 });
  ui["cancel-rubric"].onclick = () => ui["rubric-dialog"].close();
  ui["save-rubric"].onclick = saveRubric;
  if (config.packet) ui.export.onclick = () => store.exportResult();
  else {
    ui["edit-rubric"].onclick = whenReady(openRubricDialog);
    ui["show-names"].onchange = whenReady(() => (ui.author.textContent = ui["show-names"].checked ? `${getAnswer().id} ${getAnswer().name}` : ""));
  }
  state.questions = await store.listQuestions();
  ui.questions.append(...state.questions.map(({ key }) => createElement("option", { value: key })));
  const requested = state.questions.find(({ key }) => `#${encodeURIComponent(key)}` === location.hash);
  const first = requested ?? state.questions.find(({ isExercise, count, doneCount }) => !isExercise && doneCount < count) ?? state.questions[0];
  if (first) await openQuestion(first.key);
  else showNotice("没有需要批改的作答。");
}

startScreen();

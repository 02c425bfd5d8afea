"use strict";
// Where the screen loads answers from and saves marks to: the app's server, or a packet and the browser's storage.

const RETRY_MILLISECONDS = 2000;

function identifyAnswer({ id, attempt, digest }) {
  return { id, attempt, digest };
}

class ServerStore {
  constructor(config, onStateChange, onReplies) {
    Object.assign(this, { config, onStateChange, onReplies });
    // Saves that the server has not confirmed. They outlive a reload and a restart of the server.
    this.storageKey = `xigua-unsent ${config.endpoint}`;
    this.queue = JSON.parse(sessionStorage.getItem(this.storageKey) ?? "[]");
    addEventListener("beforeunload", (event) => this.queue.length && event.preventDefault());
  }

  async request(body) {
    const response = await fetch(this.config.endpoint, {
      method: "POST",
      headers: { "Content-Type": "application/json", "X-XSRFToken": this.config.xsrfToken },
      body: JSON.stringify(body),
    });
    const reply = await response.json().catch(() => ({}));
    if (!response.ok) throw Object.assign(new Error(reply.error ?? `HTTP ${response.status}`), { status: response.status });
    return reply.result;
  }

  async listQuestions() {
    await this.sendQueue();
    return this.request({ action: "listQuestions" });
  }

  async loadQuestion(key) {
    await this.sendQueue();
    return this.request({ action: "loadQuestion", question: key });
  }

  async loadContents(question, answers) {
    const contents = await this.request({ action: "loadAnswers", question: question.key, answers: answers.map(identifyAnswer) });
    answers.forEach((answer, index) => answer.html === undefined && Object.assign(answer, contents[index]));
  }

  async saveRubric(question, rubric) {
    await this.sendQueue();
    return this.request({ action: "saveRubric", question: question.key, rubric, previous: question.rubric });
  }

  saveMarks(question, changes) {
    const marks = changes.map(({ answer, mark, previous }) => ({ ...identifyAnswer(answer), mark, previous }));
    this.queue.push({ action: "saveMarks", question: question.key, marks });
    sessionStorage.setItem(this.storageKey, JSON.stringify(this.queue));
    this.sendQueue();
  }

  sendQueue() {
    this.sending ??= this.drainQueue().finally(() => (this.sending = undefined));
    return this.sending;
  }

  async drainQueue() {
    while (this.queue.length) {
      this.onStateChange("正在保存……", false);
      const [request] = this.queue;
      try {
        this.onReplies(request, await this.request(request));
      } catch (error) {
        const cause = error.status === 403 ? "登录已失效：请在另一个标签页重新打开 xigua，再刷新本页" : error.status ? error.message : "连不上 xigua";
        this.onStateChange(`${this.queue.length} 次批改还没保存（${cause}），正在重试`, true);
        setTimeout(() => this.sendQueue(), RETRY_MILLISECONDS);
        return;
      }
      this.queue.shift();
      sessionStorage.setItem(this.storageKey, JSON.stringify(this.queue));
      if (!this.queue.length) this.onStateChange("已保存", false);
    }
  }
}

class PacketStore {
  constructor({ packet }, onStateChange) {
    Object.assign(this, { packet, onStateChange, prefix: `xigua-packet ${packet.id} `, unstored: new Map() });
    addEventListener("beforeunload", (event) => this.unstored.size && event.preventDefault());
  }

  // Each mark has its own key, so two tabs on one packet do not overwrite each other's marks.
  readMark(question, answer) {
    const key = `${this.prefix}${question.key} ${answer.id}`;
    try {
      return this.unstored.get(key) ?? JSON.parse(localStorage.getItem(key));
    } catch {
      return null;
    }
  }

  async listQuestions() {
    const questions = await Promise.all(this.packet.questions.map(({ key }) => this.loadQuestion(key)));
    return questions.map((question) => ({ ...question, count: question.answers.length, doneCount: question.answers.filter(isMarked).length }));
  }

  async loadQuestion(key) {
    const question = this.packet.questions.find((candidate) => candidate.key === key);
    for (const answer of question.answers) {
      const stored = this.readMark(question, answer);
      if (stored) Object.assign(answer, { mark: stored.mark, isStale: false });
    }
    return question;
  }

  saveMarks(question, changes) {
    for (const { answer, mark } of changes) {
      const key = `${this.prefix}${question.key} ${answer.id}`;
      const revision = Math.max(Date.now(), (this.readMark(question, answer)?.revision ?? 0) + 1);
      const row = { question: question.key, ...identifyAnswer(answer), mark, revision };
      try {
        localStorage.setItem(key, JSON.stringify(row));
        this.unstored.delete(key);
      } catch {
        this.unstored.set(key, row);
      }
    }
    if (this.unstored.size) this.onStateChange("这个浏览器不让保存，关闭之前务必导出结果", true);
    else this.onStateChange("已存在本机，批完请导出", false);
  }

  exportResult() {
    const { format, assignment, id, part, questions } = this.packet;
    const marks = questions.flatMap((question) => question.answers.map((answer) => this.readMark(question, answer))).filter(Boolean);
    const blob = new Blob([JSON.stringify({ format, assignment, packet: id, marks })], { type: "application/json" });
    Object.assign(document.createElement("a"), { href: URL.createObjectURL(blob), download: `${assignment}-part-${part}.json` }).click();
    this.onStateChange(`已导出 ${marks.length} 份，请把下载的文件发给老师`, false);
  }
}

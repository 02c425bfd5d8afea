"use strict";
(() => {
  const POLL_MILLISECONDS = 400;
  const OFFLINE_MESSAGE = "连不上 xigua。请确认运行 xigua serve 的窗口还开着，然后再试一次。";
  const xsrfToken = document.querySelector("meta[name=xsrf-token]").content;
  // File -> the id under which the server has it, so that answering a question does not upload it again.
  const uploadIds = new WeakMap();

  const sendRequest = (method, url, body, onProgress) => new Promise((resolve, reject) => {
    const request = new XMLHttpRequest();
    request.open(method, url);
    request.responseType = "json";
    request.setRequestHeader("Accept", "application/json");
    request.setRequestHeader("X-XSRFToken", xsrfToken);
    if (onProgress) request.upload.onprogress = onProgress;
    request.onload = () => request.status === 200
      ? resolve(request.response) : reject(new Error(request.response?.error ?? OFFLINE_MESSAGE));
    request.onerror = () => reject(new Error(OFFLINE_MESSAGE));
    request.send(body);
  });

  function getResultElement(form) {
    if (!form.querySelector(".result")) form.insertAdjacentHTML("beforeend", '<div class="result"></div>');
    return form.querySelector(".result");
  }

  function showNotice(form, text, kind = "") {
    const notice = Object.assign(document.createElement("p"), { className: `notice ${kind}`, textContent: text });
    notice.setAttribute("role", kind === "error" ? "alert" : "status");
    getResultElement(form).replaceChildren(notice);
  }

  async function uploadFiles(form, body) {
    const inputs = [...form.querySelectorAll("input[type=file]")].filter((input) => input.files.length);
    for (const { files: [file], dataset } of inputs) {
      if (file.size > dataset.limit) throw new Error(`${file.name} 超过了 ${dataset.limit / 2 ** 20} MB 的上限，没有上传。`);
    }
    for (const { files: [file], dataset } of inputs) {
      if (!uploadIds.has(file)) {
        await file.slice(0, 1).arrayBuffer().catch(() => {
          throw new Error(`读不了 ${file.name}。如果它是文件夹，请先压缩成 zip；如果刚改过它，请重新选择。`);
        });
        const url = `/xigua/uploads/${dataset.kind}?name=${encodeURIComponent(file.name)}`;
        const showProgress = (event) => showNotice(form, `正在上传 ${file.name}：${Math.floor(100 * event.loaded / event.total)}%`);
        uploadIds.set(file, (await sendRequest("PUT", url, file, showProgress)).id);
      }
      body.set(dataset.field, uploadIds.get(file));
    }
  }

  async function submitForm(form, submitter) {
    const body = new URLSearchParams(new FormData(form));
    if (submitter?.name) body.append(submitter.name, submitter.value);
    const buttons = [...form.querySelectorAll("button")];
    buttons.forEach((button) => { button.disabled = true; });
    try {
      await uploadFiles(form, body);
      if (form.dataset.busy) showNotice(form, form.dataset.busy);
      const response = await sendRequest("POST", form.getAttribute("action"), body);
      if (!response.html) return response.url ? location.assign(response.url) : location.reload();
      getResultElement(form).innerHTML = response.html;
    } catch (error) {
      showNotice(form, error.message, "error");
    }
    buttons.forEach((button) => { button.disabled = false; });
  }

  async function pollJob(panel) {
    const [progress, label] = [panel.querySelector("progress"), panel.querySelector("[role=status]")];
    try {
      const job = await sendRequest("GET", "/xigua/job");
      if (!job.running) {
        // If the address is that of a download, this page stays.
        panel.textContent = "已结束，正在打开或下载……";
        return location.reload();
      }
      if (job.total) Object.assign(progress, { max: job.total, value: job.completed });
      label.textContent = !job.total ? "正在准备……"
        : job.completed < job.total ? `已评 ${job.completed} 份，共 ${job.total} 份` : "正在写反馈和报告……";
    } catch (error) {
      label.textContent = error.message;
    }
    setTimeout(pollJob, POLL_MILLISECONDS, panel);
  }

  document.addEventListener("submit", (event) => {
    if (!event.target.matches("form[method=post]")) return;
    event.preventDefault();
    submitForm(event.target, event.submitter);
  });
  document.addEventListener("change", ({ target }) => {
    if (target.matches(".drop input")) {
      const zone = target.closest(".drop");
      zone.classList.toggle("filled", target.files.length > 0);
      zone.querySelector(".soft").textContent = target.files[0]?.name ?? "拖到这里，或点击选择";
    }
    if (target.matches("form[method=get] select")) target.form.submit();
    // Answers to the server's questions apply only to the inputs that it asked about.
    if (target.form && !target.closest(".result")) target.form.querySelector(".result")?.replaceChildren();
  });
  // A file dropped beside a field would replace the page.
  for (const type of ["dragover", "drop"]) {
    document.addEventListener(type, (event) => {
      if (event.dataTransfer.types.includes("Files") && !event.target.matches("input[type=file]")) event.preventDefault();
    });
  }
  document.querySelectorAll("[data-job]").forEach(pollJob);
  document.querySelectorAll("form[data-automatic]").forEach((form) => submitForm(form));
  if (document.querySelector("[data-loading]")) setTimeout(() => location.reload(), POLL_MILLISECONDS);
})();

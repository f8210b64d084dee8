// One request to the API. A refusal is thrown with its problem's code.

export class Refusal extends Error {
  constructor(code, message) {
    super(message);
    this.code = code;
  }
}

export async function request(method, path, { body, headers = {}, signal } = {}) {
  if (body && !(body instanceof FormData)) {
    headers = { ...headers, "Content-Type": "application/json" };
    body = JSON.stringify(body);
  }
  let answer;
  try {
    answer = await fetch(`/v1/${path}`, { method, body, headers, signal });
  } catch (error) {
    throw signal?.aborted ? error : new Refusal("offline", "The service cannot be reached.");
  }
  const type = answer.headers.get("Content-Type") ?? "";
  const content = await (type.includes("json") && answer.status !== 204
    ? answer.json()
    : answer.blob());
  if (answer.ok) return content;
  throw new Refusal(content.code, content.detail ?? `The service answered ${answer.status}.`);
}

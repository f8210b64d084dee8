// Who is signed in, and the API as that person.

import { request } from "./http.js";
import { signIn } from "./sign-in.js";

export let session;
let renewal;

export const may = (...scopes) => [...scopes, "admin"].some((one) => session.scopes.includes(one));
export const mayReadBills = () => may("read", "review", "erp");

export async function start() {
  session = await request("GET", "session").catch(() =>
    signIn(session && "Your session has ended."),
  );
}

export async function signOut() {
  await request("DELETE", "session", { headers: { "X-CSRF-Token": session.csrf_token } }).catch(
    (error) => {
      if (!isLapse(error)) throw error;
    },
  );
  location.reload();
}

export const get = (path, signal) => call("GET", path, { signal });
export const post = (path, body, headers) => call("POST", path, { body, headers });

const isLapse = (error) => ["unauthorized", "csrf_failed"].includes(error.code);

// A call that finds the session gone waits for a new one, so nothing typed is lost.
async function call(method, path, options) {
  const send = () => {
    const headers = { ...options.headers, "X-CSRF-Token": session.csrf_token };
    return request(method, path, { ...options, headers });
  };
  await renewal;
  try {
    return await send();
  } catch (error) {
    if (!isLapse(error)) throw error;
    await (renewal ??= renew());
    return send();
  }
}

async function renew() {
  const { name } = session;
  await start();
  if (session.name !== name) {
    // What one person began must not be done in another's name.
    dispatchEvent(new Event("leave"));
    location.reload();
    await new Promise(() => {});
  }
  renewal = undefined;
}

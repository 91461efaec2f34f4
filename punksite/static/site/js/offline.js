// The offline page stands at the address that was asked for, so reloading it tries that again.
const RETRY_MS = 10000;

async function returnIfBack() {
  const answer = await fetch("/manifest.webmanifest", { method: "HEAD", cache: "no-store" }).catch(() => null);
  if (answer?.ok) tryAgain();
}

function tryAgain() {
  if (location.pathname === "/offline/") location.replace("/");
  else location.reload();
}

document.getElementById("again")?.addEventListener("click", tryAgain);
addEventListener("online", returnIfBack);
setInterval(() => document.hidden || location.pathname === "/offline/" || returnIfBack(), RETRY_MS);

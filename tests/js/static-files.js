// A Node import hook. The site serves every app's static folder as one, so modules import across them.
import { existsSync, readdirSync } from "node:fs";

const ROOT = new URL("../../", import.meta.url);

export async function resolve(specifier, context, next) {
  const wanted = specifier.startsWith(".") ? new URL(specifier, context.parentURL).href : specifier;
  const name = wanted.replace(ROOT.href, "/").match(/^(?:\/[^/]+)?\/static\/(.+)/)?.[1];
  const file = name && readdirSync(ROOT).map((app) => new URL(`${app}/static/${name}`, ROOT)).find(existsSync);
  return next(file ? file.href : specifier, context);
}

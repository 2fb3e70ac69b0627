// Only compiled. Each line under an "expect" must be refused, or the compiler fails.

import { launch, OffbookError, type MenuItem, type Reply } from "./offbook.js";

const story = await launch({ seed: 7, onProgress: (share) => share.toFixed(2) });
const title: string = story.opening.about.title;
const reply: Reply = await story.main.say("hello", { to: "ada", why: true });
const first: MenuItem = reply.menu[0];
await story.scene("north").choose(first.id, { to: first.to });
await story.main.load(await story.main.save());
await story.main.observe([{ kind: "say", role: "ada", text: title }]);
await story.call({ look: true }).catch((error) => error instanceof OffbookError && error.code.length);

// @ts-expect-error: no such call
await story.call({ shout: "hello" });
// @ts-expect-error: no such kind of row
reply.events[0].kind === "sing";
// @ts-expect-error: an act needs a verb
await story.main.act({ object: "Chair" });
// @ts-expect-error: there may be no note
reply.note.length;

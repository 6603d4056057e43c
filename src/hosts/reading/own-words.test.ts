import { expect, it } from "vitest";
import { ownWords } from "./own-words.ts";

it.each(["system-reminder", "system_instruction", "system-message"])(
  "a host's <%s> is not the request",
  (name) => {
    expect(ownWords(`<${name}>\nYou work inside an app.\n</${name}>\n\nAdd the tax`)).toBe("Add the tax");
  },
);

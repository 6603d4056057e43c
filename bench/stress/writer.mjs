// Writes until it is killed or refused, and prints the id of each memory once `retain` has acknowledged it.
import { writeSync } from "node:fs";
import { open } from "../../dist/index.js";

const [db, most] = process.argv.slice(2);
writeSync(1, "opening\n");
try {
  const memory = await open({ db });
  for (let number = 0; number < Number(most); number++) {
    const { memories } = await memory.retain({
      text: `The port of service${process.pid}x${number} is ${number}.`,
    });
    writeSync(1, `${memories[0].id}\n`);
  }
  await memory.close();
} catch (error) {
  writeSync(2, `${error.code}: ${error.message}`);
  process.exitCode = 1;
}

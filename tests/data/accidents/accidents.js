// Has the accident that its input names, and otherwise prints 5.
const input = require("fs").readFileSync("/dev/stdin", "utf8");
const kind = input.slice(0, input.indexOf("\n"));
const line = " ".repeat(999);
const descend = (depth) => (depth ? descend(depth - 1) + 1 : 0);

function spin(seconds) {
  for (let used = process.cpuUsage(); used.user + used.system < seconds * 1e6; ) used = process.cpuUsage();
}

const whole = { echo: input.slice(5), blanks: "5 \n\n", unended: "5", silent: "" }[kind];
if (whole !== undefined) {
  process.stdout.write(whole);
} else {
  if (kind === "chatty") for (let i = 0; i < 6000; i++) console.error(line);
  if (kind === "deep") descend(200000);
  if (kind === "untouched") new Uint8Array(400000000)[0] = 1;
  const [sleep, ...words] = (process.platform === "win32" ? "python -c __import__('time').sleep(6)" : "sleep 6").split(" ");
  if (kind === "child") require("child_process").spawn(sleep, words, { stdio: "inherit", detached: true }).unref();
  spin({ half: 0.5, loop: 7, slow: 1.3 }[kind] ?? 0);
  if (kind === "sleep") setTimeout(() => {}, 7000);
  if (kind === "flood") for (let i = 0; i < 200000; i++) console.log(line);
  if (kind === "grow") Array.from({ length: 400 }, () => new Array(1 << 17).fill(0.5));
  if (kind === "recursion") descend(100000000);
  if (kind === "crash") null.length;
  if (kind === "prompt") process.stdout.write("Enter n: ");
  console.log(5);
  if (kind === "surplus") console.log(0);
  if (kind === "status") process.exit(1);
}

// Run with the peers: the Khronos validator's findings on each of a list of files.
const fs = require("fs");
const validator = require("gltf-validator");

const files = JSON.parse(fs.readFileSync(0, "utf8"));
Promise.all(files.map((file) => validator.validateBytes(new Uint8Array(fs.readFileSync(file))))).then((reports) =>
  console.log(JSON.stringify(reports.map((report) => report.issues.messages))),
);

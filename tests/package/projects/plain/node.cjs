const { Memory } = require("wengu");

import("./visit.js").then(({ visit }) => visit(Memory)).then(console.log);

"use client";

import { useEffect, useState } from "react";
import { Memory } from "wengu";
import { visit } from "../visit.js";

export default function Page() {
  const [result, setResult] = useState("");
  useEffect(() => void visit(Memory).then(setResult), []);
  return <output id="page">{result}</output>;
}

/** Judges a program: carries the judge's inputs to the sandbox, and the program's outputs back. */

import { parse } from "acorn";
import { faultOf } from "../faults";
import type { Fault, JudgeProgress } from "../protocol";
import { type Answer, SolverClient } from "../solver-client";
import { Sandbox } from "./sandbox";

export interface Submission {
  problem: string;
  code: string;
  /** The time limit of each case. */
  seconds: number;
}

/** What is known about a submission so far. */
export interface Judging {
  submission: Submission;
  isRunning: boolean;
  progress?: JudgeProgress;
  syntaxError?: { line: number; message: string };
  fault?: Fault;
}

const solver = new SolverClient();

/** Firefox does not say what is wrong with a script in a sandbox, so the page parses the code itself. */
function findSyntaxError(code: string): Judging["syntaxError"] {
  try {
    parse(code, { ecmaVersion: "latest", allowReturnOutsideFunction: true });
  } catch (error) {
    const { message, loc } = error as SyntaxError & { loc?: { line: number } };
    return { line: loc?.line ?? 1, message: message.replace(/ \(\d+:\d+\)$/, "") };
  }
}

/** Calls `show` as the judge goes on. Returns a function that stops it. */
export function submit(submission: Submission, show: (judging: Judging) => void): () => void {
  const { problem, code, seconds } = submission;
  const syntaxError = findSyntaxError(code);
  if (syntaxError) {
    show({ submission, isRunning: false, syntaxError });
    return () => {};
  }
  const sandbox = new Sandbox(code);
  let isStopped = false;
  const onProgress = ([progress]: Answer<"judge" | "ran">): void => {
    if (progress.stage !== "run") show({ submission, isRunning: progress.stage !== "done", progress });
  };
  const judge = async (): Promise<void> => {
    let [reply, input] = await solver.request("judge", { problem, seconds }, undefined, onProgress);
    while (reply.stage === "run") {
      const [ending, output] = await sandbox.run(input, reply);
      if (isStopped) return;
      [reply, input] = await solver.request("ran", ending, output, onProgress);
    }
    onProgress([reply, input]);
  };
  judge().catch((error) => isStopped || show({ submission, isRunning: false, fault: faultOf(error) }));
  return () => {
    isStopped = true;
    sandbox.close();
    if (solver.isBusy) solver.stop();
  };
}

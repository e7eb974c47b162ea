/** The changes that would make the solver accept a problem that it has refused. */

import { indexOf } from "../cells";
import { Refusal } from "../faults";
import type { Words } from "../language";
import type { Fault } from "../protocol";
import { quickSolver } from "../solver-client";
import { corners, isSameQuestion, type Problem, placesFor, withRules, withValues } from "./problem";
import { questionOf, type Rules } from "./rules";
import { withOpenCells } from "./strokes";

export interface Fix {
  label: Words;
  edit(problem: Problem): Problem;
}

const MOST_FIXES = 4;

function ofRules(english: string, korean: string, changes: Partial<Rules>): Fix {
  return { label: [english, korean], edit: (problem) => withRules(problem, changes) };
}

function ofValues(english: string, korean: string, change: (value: number) => number): Fix {
  return {
    label: [english, korean],
    edit: (problem) => withValues(problem, problem.grid.values.map(change)),
  };
}

/** The changes to the rules that are tried, the least surprising first. */
const RULE_FIXES = [
  ofRules("Find the smallest total", "최소 점수 찾기", { goal: "min" }),
  ofRules("Turn off straight lines", "직선으로 펴기 끄기", { straighten: undefined }),
  ofRules("Find one route only", "경로 하나만 찾기", { alternatives: undefined }),
  ofRules("Allow cutting corners", "모서리 스치기 허용", { cut_corners: undefined }),
  ofRules("Remove the clearance", "벽과의 간격 없애기", { clearance: undefined }),
  ofRules("Remove the turn cost", "회전 비용 없애기", { turn_cost: undefined }),
  ofRules("Allow any turn", "회전 제한 없애기", { max_turn: undefined }),
  ofRules("Allow any run", "직진 제한 없애기", { shortest_run: undefined, longest_run: undefined }),
  ofRules("Allow any rise", "높이 차 제한 없애기", { lowest_rise: undefined, highest_rise: undefined }),
  ofRules("Break no walls", "벽 부수기 끄기", { breaks: undefined }),
  ofRules("Remove the keys and doors", "열쇠와 문 없애기", { keys: undefined }),
  ofRules("Use 8 ways", "8방향 쓰기", { moves: "8" }),
  ofRules("Use the sum of cells", "칸의 합 쓰기", { cost: "cells" }),
  ofRules("Use value × length", "값 × 길이 쓰기", { cost: "distance" }),
];

/** It is offered only if nothing else helps, since it changes the most. */
const SIMPLEST: Fix = {
  label: ["Use the simplest rules", "가장 단순한 규칙 쓰기"],
  edit: (problem) => ({
    ...problem,
    rules: { goal: "min", moves: "4", cost: "cells", ...placesFor(problem.grid, "4") },
  }),
};

function fixesOfGrid({ grid, rules }: Problem, fault: Fault): Fix[] {
  if (fault.kind === "infinite") {
    return [
      ofValues("Make walls of infinite cells", "무한대인 칸을 벽으로", (value) =>
        Number.isFinite(value) ? value : Number.NaN,
      ),
    ];
  } else if (fault.kind === "onWall") {
    return [
      {
        label: ["Open that cell", "그 칸의 벽 없애기"],
        edit: (problem) => withOpenCells(problem, [indexOf(grid, fault.cell)]),
      },
      ofRules("Use open cells at the corners", "구석의 빈칸 쓰기", corners(grid)),
    ];
  } else if (fault.kind === "detourPays" && rules.goal === "min") {
    const lowest = grid.values.filter(Number.isFinite).reduce((low, value) => Math.min(low, value), 0);
    return [
      ofValues("Make walls of negative cells", "음수인 칸을 벽으로", (value) =>
        value < 0 ? Number.NaN : value,
      ),
      ofValues(`Add ${-lowest} to every cell`, `모든 칸에 ${-lowest} 더하기`, (value) => value - lowest),
    ];
  }
  return [];
}

async function isAccepted({ grid, rules }: Problem): Promise<boolean> {
  try {
    await quickSolver.withGrid(grid).request("check", questionOf(rules));
    return true;
  } catch (error) {
    if (error instanceof Refusal) return false;
    throw error;
  }
}

/** The solver checks each candidate, so a fix never leads to another refusal. */
export async function findFixes({ problem, fault }: { problem: Problem; fault: Fault }): Promise<Fix[]> {
  // These arise only during a search, so a check cannot tell what would help.
  if (["overflow", "outOfMemory", "other"].includes(fault.kind)) return [];
  const fixes: Fix[] = [];
  for (const fix of [...fixesOfGrid(problem, fault), ...RULE_FIXES, SIMPLEST]) {
    if (fixes.length === MOST_FIXES || (fix === SIMPLEST && fixes.length)) break;
    const edited = fix.edit(problem);
    if (!isSameQuestion(edited, problem) && (await isAccepted(edited))) fixes.push(fix);
  }
  return fixes;
}

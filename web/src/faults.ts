/** The page's words for each kind of fault. */

import type { Words } from "./language";
import type { Fault } from "./protocol";
import { describeCause } from "./remarks";

export class Refusal extends Error {
  constructor(readonly fault: Fault) {
    super(fault.kind);
  }
}

export function faultOf(error: unknown): Fault {
  return error instanceof Refusal ? error.fault : { kind: "other", text: String(error) };
}

/** Why an option can clash with the other rules, by the solver's key for it. */
const CLASHES: Record<string, Words> = {
  cost: [
    "“Steepest step” needs the smallest total as its goal.",
    "‘가장 가파른 이동’은 목표가 최소 점수일 때만 쓸 수 있습니다.",
  ],
  cut_corners: [
    "These moves jump over cells, so they must be allowed to cut corners, unless the cost is “value × length”.",
    "칸을 건너뛰는 이동이므로, 점수 계산이 ‘값 × 길이’가 아니면 모서리 스치기를 허용해야 합니다.",
  ],
  turn_cost: [
    "A turn cost needs a total that is a sum, and must not be negative or huge.",
    "회전 비용은 점수가 합일 때만 쓸 수 있고, 음수이거나 너무 크면 안 됩니다.",
  ],
  rise: ["The lowest rise is above the highest.", "높이 차의 하한이 상한보다 큽니다."],
  run: [
    "Runs need a total that is a sum, and a shortest run that is not longer than the longest.",
    "직진 제한은 점수가 합일 때만 쓸 수 있고, 최소 직진이 최대 직진보다 길면 안 됩니다.",
  ],
  breaks: [
    "Breaking walls needs corner cutting, a total that is a sum, and no long move under “value × length”.",
    "벽 부수기는 모서리 스치기를 허용하고 점수가 합일 때만 쓸 수 있습니다. ‘값 × 길이’에서는 긴 이동과 함께 쓸 수 없습니다.",
  ],
  straighten: [
    "Straight lines need the smallest total and the cost “value × length”. They do not go with keys, breaks, runs or limits on the rise.",
    "직선으로 펴기는 목표가 최소 점수이고 점수 계산이 ‘값 × 길이’일 때만 쓸 수 있습니다. 열쇠, 벽 부수기, 직진 제한, 높이 차 제한과는 함께 쓸 수 없습니다.",
  ],
  max_turn: [
    "A sharpest turn needs a total that is a sum.",
    "최대 회전 각도는 점수가 합일 때만 쓸 수 있습니다.",
  ],
  keys: ["Keys need a total that is a sum.", "열쇠는 점수가 합일 때만 쓸 수 있습니다."],
  alternatives: [
    "Alternatives need a total that is a sum.",
    "대안 경로는 점수가 합일 때만 찾을 수 있습니다.",
  ],
};

export function describeFault(fault: Fault): Words {
  const role: Words = "role" in fault && fault.role === "end" ? ["end", "끝"] : ["start", "시작"];
  switch (fault.kind) {
    case "clash":
      return CLASHES[fault.key] ?? ["These rules do not go together.", "함께 쓸 수 없는 규칙이 있습니다."];
    case "detourPays":
      return [
        "A detour can pay here, because some cells improve the total. That cannot be solved under these rules.",
        "점수를 좋게 하는 칸이 있어서 돌아가는 길이 이득일 수 있습니다. 지금의 규칙으로는 이런 문제를 풀 수 없습니다.",
      ];
    case "onWall":
      return [`The ${role[0]} ${fault.cell} is a wall.`, `${role[1]} 칸(${fault.cell})이 벽입니다.`];
    case "withinClearance":
      return [
        `The ${role[0]} is too near a wall for this clearance. Move it, or use a smaller clearance.`,
        `${role[1]} 칸이 벽과의 간격 안에 있습니다. 칸을 옮기거나 간격을 줄이세요.`,
      ];
    case "infinite":
      return [
        `The cell ${fault.cell} is infinite, so no total would be finite.`,
        `${fault.cell} 칸이 무한대여서 점수를 구할 수 없습니다.`,
      ];
    case "overflow":
      return [
        "The values are so large that a total could overflow. Use smaller ones.",
        "값이 너무 커서 점수가 넘칠 수 있습니다. 더 작은 값을 쓰세요.",
      ];
    case "outOfMemory":
      return [
        "This needs more memory than the page has. Use a smaller grid or fewer rules, or the command.",
        "페이지의 메모리가 모자랍니다. 격자나 규칙을 줄이거나 명령줄 도구를 쓰세요.",
      ];
    case "tooManyCells":
      return [
        `This is ${fault.rows} × ${fault.cols}. The page takes 4096² cells, and sides up to 16384; use the command.`,
        `크기가 ${fault.rows} × ${fault.cols}입니다. 페이지는 4096²칸, 한 변 16384칸까지 받습니다. 명령줄 도구를 쓰세요.`,
      ];
    case "tooManyBytes":
      return [
        `The page takes up to ${fault.megabytes} MB; use the command.`,
        `페이지는 ${fault.megabytes} MB까지 받습니다. 명령줄 도구를 쓰세요.`,
      ];
    case "inexact":
      return [
        `The page would round the integer in the cell ${fault.cell}; use the command.`,
        `${fault.cell} 칸의 정수는 페이지에서 정확히 다룰 수 없습니다. 명령줄 도구를 쓰세요.`,
      ];
    case "unreadable": {
      const [english, korean] = fault.cause
        ? describeCause(fault.cause)
        : [
            "This cannot be read as a grid. Try other reading options, or save it as CSV or PNG.",
            "격자로 읽을 수 없습니다. 읽기 설정을 바꾸거나 CSV 또는 PNG로 저장해 보세요.",
          ];
      return fault.line
        ? [`Line ${fault.line}: ${english}`, `${fault.line}번째 줄: ${korean}`]
        : [english, korean];
    }
    case "brokenLink":
      return [
        "This link is broken, perhaps cut short; ask for it again.",
        "링크가 깨졌거나 중간에 잘렸습니다. 다시 받아 보세요.",
      ];
    case "unknownLesson":
      return [
        "This link names a problem that is not in the course; choose one from the list under Learn.",
        "이 링크의 문제는 과정에 없습니다. 배우기의 목록에서 문제를 고르세요.",
      ];
    case "newerLink":
      return [
        "This link is from a newer page; open it there.",
        "더 새로운 페이지에서 만든 링크입니다. 그 페이지에서 여세요.",
      ];
    case "input":
      return [fault.text, fault.text];
    case "other":
      return [
        "Something unexpected went wrong. Please report it, with the details.",
        "예상하지 못한 오류입니다. 자세한 내용과 함께 알려 주세요.",
      ];
  }
}

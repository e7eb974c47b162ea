/** The page's words for what a reader says about a file. */

import type { Words } from "./language";
import type { ReadingCause } from "./protocol";

export function describeCause(cause: ReadingCause): Words {
  switch (cause.kind) {
    case "ambiguous":
      return ["This can be read in two ways; choose one.", "두 가지로 읽을 수 있습니다. 하나를 고르세요."];
    case "raggedRow":
      return [
        `This row's length is ${cause.has}, but that of the others is ${cause.needs}. Make them equally long.`,
        `이 행의 값은 ${cause.has}개인데 다른 행은 ${cause.needs}개입니다. 행의 길이를 맞추세요.`,
      ];
    case "notANumber":
      return [
        `${cause.word} is neither a number nor a wall (#).`,
        `수도 벽(#)도 아닌 값입니다: ${cause.word}`,
      ];
    case "noNumbers":
      return [
        "There are no numbers in this file; open another.",
        "수가 하나도 없는 파일입니다. 다른 파일을 여세요.",
      ];
    case "unknownCharacter":
      return [
        `“${cause.character}” has no value; give it one.`,
        `값이 정해지지 않은 문자입니다: “${cause.character}”. 값을 정해 주세요.`,
      ];
    case "severalBands":
      return ["Choose a band that this file has.", "이 파일에 있는 밴드를 하나 고르세요."];
    case "skippedLines":
      return cause.first === cause.last
        ? [
            `Line ${cause.first} is skipped as a title, a size or labels.`,
            `${cause.first}번째 줄은 제목, 크기 또는 열 이름으로 보고 건너뛰었습니다.`,
          ]
        : [
            `Lines ${cause.first} to ${cause.last} are skipped as titles, a size or labels.`,
            `${cause.first}~${cause.last}번째 줄은 제목, 크기 또는 열 이름으로 보고 건너뛰었습니다.`,
          ];
    case "skippedBlanks":
      return ["Blank lines or empty columns are skipped.", "빈 줄이나 빈 열은 건너뛰었습니다."];
    case "skippedImages":
      return ["Only the first image is read.", "첫 번째 이미지만 읽었습니다."];
    case "decimalCommas":
      return ["Commas are read as decimal marks.", "쉼표를 소수점으로 읽었습니다."];
    case "luma":
      return [
        "The brightness is read. Bands 1, 2 and 3 are red, green and blue.",
        "밝기를 읽었습니다. 밴드 1, 2, 3은 빨강, 초록, 파랑입니다.",
      ];
    case "triangle":
      return [
        "This is read as a triangle, with walls to its right.",
        "삼각형으로 읽었습니다. 그 오른쪽은 벽입니다.",
      ];
    case "mazeMark":
      return [
        `Cells marked ${cause.letter}: ${cause.count}.`,
        `${cause.letter} 표시가 있는 칸: ${cause.count}개.`,
      ];
    case "mazeGap":
      return [
        "A blank line parts the rows, which are read as one maze.",
        "행 사이에 빈 줄이 있지만 하나의 미로로 읽었습니다.",
      ];
    case "emptyFirstColumn":
      return [
        "The first column is empty, so it is all walls. “Labels: yes” skips it.",
        "첫 열이 비어 있어서 모두 벽이 됩니다. ‘이름 열: 있음’을 고르면 건너뜁니다.",
      ];
    case "skippedLabels":
      return ["The first column is skipped as labels.", "첫 열은 행 이름으로 보고 건너뛰었습니다."];
    case "digits":
      return ["Each digit is read as a cell.", "숫자 하나를 한 칸으로 읽었습니다."];
    case "totals":
      return [
        "A row or a column is labelled as a total, but is read as part of the grid.",
        "합계로 표시된 행이나 열도 격자의 일부로 읽었습니다.",
      ];
    case "turnedPhoto":
      return [
        "Viewers turn or mirror this photo, but it is read as it is stored.",
        "뷰어에서는 회전하거나 뒤집어 보이는 사진이지만, 저장된 그대로 읽었습니다.",
      ];
    case "scaleNotApplied":
      return [
        "The file's scale or offset is not applied.",
        "파일에 적힌 배율이나 오프셋은 적용하지 않았습니다.",
      ];
  }
}

/** Buttons that save the result as a file, or copy the problem as code or a link. */

import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { faultOf } from "../faults";
import { useTranslate } from "../language";
import type { Fault } from "../protocol";
import { quickSolver } from "../solver-client";
import { download, pageUrl } from "../transfer";
import { Button, CopyButton, ErrorMessage, FaultMessage } from "../widgets";
import { asPython, scoreCommand, solveCommand } from "./code";
import { gridFile, pathFile } from "./csv";
import { encode } from "./link";
import type { Problem } from "./problem";
import { questionOf } from "./rules";
import type { Result } from "./search";

async function picture(
  { grid, rules, photo, unpainted }: Problem,
  { found, paths }: Result,
  svg: boolean,
): Promise<BlobPart> {
  const routes = found?.routes ?? [];
  const drawing = {
    rules: questionOf(rules).rules,
    lengths: routes.map((route) => route.length),
    lines: routes.flatMap((route) => (route.line ? [route.line] : [])),
    caption: routes[0] ? `total ${routes[0].total}, ${found?.status}` : "",
    svg,
  };
  // A saved photograph cannot show painted cells, so a painted grid is drawn by its values.
  const bytes = await new Blob(photo && !unpainted ? [...paths, photo] : paths).arrayBuffer();
  return (await quickSolver.withGrid(grid).request("picture", drawing, new Uint8Array(bytes)))[1];
}

export function ExportCard({ problem, result }: { problem: Problem; result?: Result }): VNode {
  const t = useTranslate();
  const [failure, setFailure] = useState<{ problem: Problem; fault?: Fault } | null>(null);
  const path = result?.paths[0];
  const saveButton = (label: string, name: string, content?: () => Promise<BlobPart>): VNode => {
    const save = (): void => {
      content?.().then(
        (data) => download(name, data),
        (error) => setFailure({ problem, fault: faultOf(error) }),
      );
    };
    return <Button label={label} onClick={save} disabled={!content} />;
  };
  const link = async (): Promise<string | null> => {
    const hash = await encode(problem);
    setFailure(hash ? null : { problem });
    return hash && pageUrl() + hash;
  };
  const failed = failure?.problem === problem ? failure : null;
  return (
    <section class="card export">
      <h2>{t("Save", "저장")}</h2>
      <div class="row">
        {saveButton("PNG", "path.png", result && (() => picture(problem, result, false)))}
        {saveButton("SVG", "path.svg", result && (() => picture(problem, result, true)))}
        {saveButton(t("Path", "경로"), "path.csv", path && (() => pathFile(problem.grid, path)))}
        {saveButton(t("Grid", "격자"), "grid.csv", () => gridFile(problem.grid))}
      </div>
      <h2>{t("Copy", "복사")}</h2>
      <div class="row">
        <CopyButton label={t("Link", "링크")} text={link} />
        <CopyButton label="Python" text={() => asPython(problem)} />
        <CopyButton label={t("Command", "명령줄")} text={() => solveCommand(problem)} />
        <CopyButton label={t("Score command", "score 명령줄")} text={() => scoreCommand(problem)} />
      </div>
      <FaultMessage fault={failed?.fault} />
      {failed && !failed.fault && (
        <ErrorMessage>
          {t(
            "This grid does not fit in a link; save it as a file.",
            "링크에 담기에는 너무 큰 격자입니다. 파일로 저장하세요.",
          )}
        </ErrorMessage>
      )}
    </section>
  );
}

/** Ways to take the work away. */

import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { helper, messageOf } from "../engine";
import { Button, Copy, Fault, useSay } from "../parts";
import { download } from "../transfer";
import { asCommand, asPython, gridFile, pathFile } from "./code";
import { encode } from "./link";
import type { Problem } from "./problem";
import type { Result } from "./search";

export function Take({ problem, result }: { problem: Problem; result: Result | null }): VNode {
  const say = useSay();
  const [fault, setFault] = useState<{ problem: Problem; text: string } | null>(null);
  const [path, found] = [result?.path ?? new Uint32Array(), result?.found];
  const save = (name: string, content: () => Promise<BlobPart[]>) => (): void => {
    content().then(
      (parts) => download(name, parts),
      (error) => setFault({ problem, text: messageOf(error) }),
    );
  };
  const picture = async (svg: boolean): Promise<BlobPart[]> => {
    const caption = found?.total ? `total ${found.total}, ${found.status}` : "";
    return [(await helper.on(problem.grid).ask("picture", { caption, svg }, new Uint8Array(path.buffer)))[1]];
  };
  const link = async (): Promise<string | null> => {
    const hash = await encode(problem);
    const text = say(
      "This grid does not fit in a link; save it as a file.",
      "링크에 담기에는 너무 큰 격자입니다. 파일로 저장하세요.",
    );
    setFault(hash ? null : { problem, text });
    return hash && location.href.split("#")[0] + hash;
  };
  return (
    <section class="card take">
      <h2>{say("Save", "저장")}</h2>
      <div class="row">
        <Button label="PNG" onClick={save("path.png", () => picture(false))} />
        <Button label="SVG" onClick={save("path.svg", () => picture(true))} />
        <Button
          label={say("Path", "경로")}
          onClick={save("path.csv", () => pathFile(problem.grid, path))}
          disabled={!path.length}
        />
        <Button label={say("Grid", "격자")} onClick={save("grid.csv", () => gridFile(problem.grid))} />
      </div>
      <h2>{say("Copy", "복사")}</h2>
      <div class="row">
        <Copy label={say("Command", "명령줄")} text={() => asCommand(problem)} />
        <Copy label="Python" text={() => asPython(problem)} />
        <Copy label={say("Link", "링크")} text={link} />
      </div>
      <Fault>{fault?.problem === problem && fault.text}</Fault>
    </section>
  );
}

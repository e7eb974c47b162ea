/** The frame of the page: its two halves, the language and the theme. */

import { render, type VNode } from "preact";
import { useCallback, useLayoutEffect, useState } from "preact/hooks";
import { compileSolver, messageOf } from "./engine";
import { Learn, type Work } from "./learn/learn";
import { Button, Fault, Icon, Korean, Segments } from "./parts";
import { Play } from "./play/play";
import type { Problem } from "./play/problem";
import { recall, useKept } from "./store";

interface Settings {
  half: "learn" | "play";
  korean: boolean;
  /** Without one, the system's. */
  theme?: "light" | "dark";
}

interface Kept {
  settings?: Settings;
  work?: Work;
  problem?: Problem;
}

function Page(kept: Kept): VNode {
  const [settings, setSettings] = useState<Settings>(
    kept.settings ?? { half: "learn", korean: navigator.language.startsWith("ko") },
  );
  useKept("bestpath-settings-1", settings);
  const { half, korean, theme } = settings;
  useLayoutEffect(() => {
    document.documentElement.lang = korean ? "ko" : "en";
    document.documentElement.style.colorScheme = theme ?? "";
  }, [korean, theme]);
  const showPlay = useCallback(() => setSettings((old) => ({ ...old, half: "play" })), []);
  const isDark = theme ? theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  return (
    <Korean.Provider value={korean}>
      <header>
        <h1>
          <Icon name="logo" />
          bestpath
        </h1>
        <Segments
          label={korean ? "화면" : "Page"}
          value={half}
          options={[
            ["learn", korean ? "배우기" : "Learn"],
            ["play", korean ? "실험하기" : "Play"],
          ]}
          onChange={(half) => setSettings({ ...settings, half })}
        />
        <Button
          label={korean ? "EN" : "한국어"}
          onClick={() => setSettings({ ...settings, korean: !korean })}
        />
        <Button
          icon="theme"
          label={korean ? "밝게 또는 어둡게" : "Light or dark"}
          onClick={() => setSettings({ ...settings, theme: isDark ? "light" : "dark" })}
        />
      </header>
      <Learn kept={kept.work} shown={half === "learn"} />
      <Play kept={kept.problem} shown={half === "play"} show={showPlay} />
    </Korean.Provider>
  );
}

try {
  const [settings, work, problem] = await Promise.all([
    recall<Settings>("bestpath-settings-1"),
    recall<Work>("bestpath-learn-1"),
    recall<Problem>("bestpath-play-1"),
    compileSolver(),
  ]);
  render(<Page settings={settings} work={work} problem={problem} />, document.body);
} catch (error) {
  const advice = "This browser cannot run the solver; use a newer one. 더 새로운 브라우저가 필요합니다.";
  render(<Fault>{`${advice} (${messageOf(error)})`}</Fault>, document.body);
}

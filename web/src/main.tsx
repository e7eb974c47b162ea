/** The top of the page: the Learn and Play tabs, links to them, the language and the theme. */

import { render, type VNode } from "preact";
import { useCallback, useLayoutEffect, useReducer, useState } from "preact/hooks";
import { faultOf } from "./faults";
import { IsKorean } from "./language";
import { Learn } from "./learn/learn";
import * as learning from "./learn/state";
import { loadLearn } from "./learn/stored";
import { decode } from "./play/link";
import { Play } from "./play/play";
import * as playing from "./play/state";
import { loadPlay } from "./play/stored";
import type { Topic } from "./protocol";
import { compileSolver, quickSolver } from "./solver-client";
import { loadSaved, useAutosave } from "./store";
import { pageUrl } from "./transfer";
import { Button, ErrorMessage, Icon, SegmentedControl } from "./widgets";

interface Settings {
  /** The open tab. Browsers have stored it under this name. */
  half: "learn" | "play";
  korean: boolean;
  /** If this is not set, the page follows the system's theme. */
  theme?: "light" | "dark";
}

interface Props {
  course: Topic[];
  first: { settings: Settings; learn: learning.State; play: playing.State };
}

function Header({ settings, change }: { settings: Settings; change(part: Partial<Settings>): void }): VNode {
  const { half, korean, theme } = settings;
  const isDark = theme ? theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  return (
    <header>
      <h1>
        <Icon name="logo" />
        <span>bestpath</span>
      </h1>
      <SegmentedControl
        label={korean ? "화면" : "Page"}
        value={half}
        options={[
          ["learn", korean ? "배우기" : "Learn"],
          ["play", korean ? "실험하기" : "Play"],
        ]}
        onChange={(half) => change({ half })}
      />
      <Button label={korean ? "EN" : "한국어"} onClick={() => change({ korean: !korean })} />
      <Button
        icon="theme"
        label={korean ? "밝게 또는 어둡게" : "Light or dark"}
        onClick={() => change({ theme: isDark ? "light" : "dark" })}
      />
    </header>
  );
}

function Page({ course, first }: Props): VNode {
  const [settings, setSettings] = useState(first.settings);
  const [learn, dispatchLearn] = useReducer(learning.reduce, first.learn);
  const [play, dispatchPlay] = useReducer(playing.reduce, first.play);
  const change = useCallback((part: Partial<Settings>) => setSettings((old) => ({ ...old, ...part })), []);
  const showPlay = useCallback(() => change({ half: "play" }), [change]);
  const { half, korean, theme } = settings;
  useAutosave("bestpath-settings-1", settings);
  useLayoutEffect(() => {
    document.documentElement.lang = korean ? "ko" : "en";
    document.documentElement.style.colorScheme = theme ?? "";
  }, [korean, theme]);

  useLayoutEffect(() => {
    const follow = ({ hash }: { hash: string }): void => {
      const lesson = course
        .flatMap((topic) => topic.problems)
        .find((entry) => learning.isLinkTo(entry, hash));
      if (lesson) {
        dispatchLearn({ type: "problemChosen", problem: lesson.id });
        change({ half: "learn" });
      } else if (hash.length > 1) {
        // The link is removed from the address, or a reload would undo later edits.
        history.replaceState(null, "", pageUrl());
        change({ half: "play" });
        decode(hash).then(
          (problem) => dispatchPlay({ type: "linkOpened", problem }),
          (error) => dispatchPlay({ type: "linkFailed", fault: faultOf(error) }),
        );
      }
    };
    const onHashChange = (event: HashChangeEvent): void => follow(new URL(event.newURL));
    follow(location);
    addEventListener("hashchange", onHashChange);
    return () => removeEventListener("hashchange", onHashChange);
  }, [course, change]);
  const hash = half === "learn" ? learning.linkTo(learn.saved.problem) : "";
  useLayoutEffect(() => history.replaceState(null, "", pageUrl() + hash), [hash]);

  return (
    <IsKorean.Provider value={korean}>
      <Header settings={settings} change={change} />
      <Learn course={course} state={learn} dispatch={dispatchLearn} shown={half === "learn"} />
      <Play state={play} dispatch={dispatchPlay} shown={half === "play"} show={showPlay} />
    </IsKorean.Provider>
  );
}

try {
  await compileSolver();
  const [[course], saved, learn, play] = await Promise.all([
    quickSolver.request("course", {}),
    loadSaved<Settings>("bestpath-settings-1"),
    loadLearn(),
    loadPlay(),
  ]);
  const settings = saved ?? { half: "learn", korean: navigator.language.startsWith("ko") };
  render(<Page course={course} first={{ settings, learn, play }} />, document.body);
} catch (error) {
  const advice = "This browser cannot run the solver; use a newer one. 더 새로운 브라우저가 필요합니다.";
  render(<ErrorMessage>{`${advice} (${error})`}</ErrorMessage>, document.body);
}

/** The current problem's place in the course, and the list of all the problems. */

import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { useTranslate } from "../language";
import type { CourseEntry, Topic } from "../protocol";
import { pageUrl } from "../transfer";
import { Button, CopyButton, Icon } from "../widgets";
import { type Dispatch, linkTo, type Saved } from "./state";

interface Props {
  course: Topic[];
  saved: Saved;
  dispatch: Dispatch;
}

export function Course({ course, saved, dispatch }: Props): VNode {
  const t = useTranslate();
  const [isOpen, setOpen] = useState(false);
  const all = course.flatMap(({ title, problems }) => problems.map((entry) => ({ ...entry, topic: title })));
  const at = all.findIndex(({ id }) => id === saved.problem);
  const { name, topic } = all[at] as (typeof all)[number];
  const isAccepted = ({ id }: CourseEntry): boolean => Boolean(saved.progress[id]?.isAccepted);
  const neighbour = (icon: "back" | "next", label: string, entry?: CourseEntry): VNode => (
    <Button
      icon={icon}
      label={label}
      disabled={!entry}
      onClick={() => entry && dispatch({ type: "problemChosen", problem: entry.id })}
    />
  );
  const accepted = all.filter(isAccepted).length;
  return (
    <nav class="course" aria-label={t("Course", "과정")}>
      <div class="row">
        {neighbour("back", t("Previous problem", "이전 문제"), all[at - 1])}
        <button type="button" class="current" aria-expanded={isOpen} onClick={() => setOpen(!isOpen)}>
          <b>{t(...name)}</b>
          <span class="quiet topic">{t(...topic)}</span>
          <span class="quiet place">
            {t(`Problem ${at + 1} of ${all.length}`, `${all.length}문제 중 ${at + 1}번째`)}
          </span>
          <Icon name="down" />
        </button>
        {neighbour("next", t("Next problem", "다음 문제"), all[at + 1])}
      </div>
      {isOpen && (
        <div class="card">
          <div class="topics">
            {course.map(({ title, problems }, index) => (
              <section key={title[0]}>
                <h2>{`${index + 1}. ${t(...title)}`}</h2>
                {problems.map((entry) => (
                  <a
                    key={entry.id}
                    href={linkTo(entry.id)}
                    aria-current={entry.id === saved.problem}
                    onClick={() => setOpen(false)}
                  >
                    {t(...entry.name)}
                    {isAccepted(entry) && <b class="good">{t(" ✓ accepted", " ✓ 정답")}</b>}
                    <span class="quiet">{entry.id}</span>
                  </a>
                ))}
              </section>
            ))}
          </div>
          <div class="row">
            <CopyButton
              label={t("Copy this problem's link", "이 문제의 링크 복사")}
              text={() => pageUrl() + linkTo(saved.problem)}
            />
            <span class="quiet">
              {t(`${accepted} of ${all.length} accepted`, `${all.length}문제 중 ${accepted}문제 정답`)}
            </span>
          </div>
        </div>
      )}
    </nav>
  );
}

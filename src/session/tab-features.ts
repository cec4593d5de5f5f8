import { DownloadedPdfs } from '../browser/pdf/downloaded-pdfs.js';
import { ViewedPdfs } from '../browser/pdf/viewer.js';
import { Certificates } from '../browser/prompts/certificates.js';
import { DeclinedPrompts } from '../browser/prompts/declined-prompts.js';
import { Logins } from '../browser/prompts/login.js';
import type { Lessons } from '../browser/tab/lessons.js';
import { Waiting } from '../browser/tab/settle.js';
import type { Tabs } from '../browser/tab/tabs.js';
import type { Recorder } from '../export/recorder.js';
import { longTasks } from '../inspect/long-tasks.js';
import type { PreviewTabs } from '../preview/updates/preview-tabs.js';
import type { Verifying } from '../verify/index.js';

/** The features that follow every tab from its start. Others, such as emulation, attach on first use. */
export function attachFeatures(
  tabs: Tabs,
  {
    previews,
    recorder,
    verifying,
    lessons,
  }: { previews: PreviewTabs; recorder: Recorder; verifying: Verifying; lessons: Lessons },
): void {
  const acceptedHosts = new Set<string>();
  tabs.on('added', (tab) => {
    tab.attach(new Waiting(tab, lessons));
    tab.attach(new Logins(tab));
    tab.attach(new DeclinedPrompts(tab));
    tab.attach(new Certificates(tab, acceptedHosts));
    tab.attach(new DownloadedPdfs(tab));
    tab.attach(new ViewedPdfs(tab));
    tab.attach(longTasks);
    tab.attach(recorder);
    tab.attach(previews.featureFor(tab));
    verifying.follow(tab);
  });
}

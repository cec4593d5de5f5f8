import { conditionsOf } from '../browser/conditions/conditions.js';
import { describeMock } from '../browser/conditions/mock.js';
import type { Tab } from '../browser/tab/tab.js';
import { translate } from '../common/locales/index.js';
import type { Locale } from '../common/result.js';
import type { SessionServices } from './services.js';

/** A tab as the person sees it. Never pass this to the model: it names private tabs too. */
export interface PageInfo {
  pageId: string;
  title: string;
  url: string;
  owner: 'agent' | 'person';
  /** Whether it is the agent's, or shared with it. */
  shared: boolean;
  /** What the mode, the access level and the domain rules let the agent do there now. */
  agentAccess: 'none' | 'view' | 'act';
  /** The separate user whose site data it has. */
  identity?: string;
  /** What `set_conditions` has made unreal there, such as `offline`. Show each as plain text. */
  conditions?: string[];
}

export function pageInfo(services: SessionServices, tab: Tab): PageInfo {
  const { id, title, url, owner, isVisible, identity } = tab;
  const conditions = describeConditions(tab, services.locale);
  return {
    ...{ pageId: id, title, url, owner, shared: isVisible, agentAccess: agentAccessTo(services, tab) },
    ...(identity && { identity }),
    ...(conditions.length > 0 && { conditions }),
  };
}

function agentAccessTo({ guard, previews }: SessionServices, tab: Tab): PageInfo['agentAccess'] {
  try {
    guard.requireAccess(tab);
  } catch {
    return 'none';
  }
  const allows = (tool: string): boolean => guard.decide({ tool, url: tab.url }).effect !== 'deny';
  if (allows('click_element')) return 'act';
  // Opening a preview returns its snapshot, in modes that have no other tool for reading.
  return allows('screenshot_page') || (previews.serves(tab.url) && allows('open_local_preview')) ? 'view' : 'none';
}

function describeConditions(tab: Tab, locale: Locale): string[] {
  const conditions = conditionsOf(tab);
  if (!conditions?.appliesAt(tab.url)) return [];
  const { mocks, offline, time } = conditions.state;
  const others = [
    offline && 'offline',
    time !== undefined && 'another date',
    conditions.showsEarlierMocks(tab) && 'mocked data until it is reloaded',
  ] as const;
  return [...mocks.map(describeMock), ...others.flatMap((phrase) => (phrase ? translate(locale, phrase) : []))];
}

import { BookOpen, Bot, type LucideIcon, Users, Workflow } from 'lucide-react';
import type { DefinitionKind } from '#core/documents';

export const KINDS: Record<DefinitionKind, { plural: string; icon: LucideIcon; about: string }> = {
  agent: {
    plural: 'Agents',
    icon: Bot,
    about: 'An agent is a prompt, a model and tools, and can hand work to others.',
  },
  team: {
    plural: 'Teams',
    icon: Users,
    about: 'A team is a lasting group of agents with a lead, mailboxes and a shared memory.',
  },
  flow: {
    plural: 'Flows',
    icon: Workflow,
    about: 'A flow is a fixed pipeline of agent steps, with branches, loops and fan-outs.',
  },
  skill: {
    plural: 'Skills',
    icon: BookOpen,
    about: 'A skill is a page of instructions that an agent reads when it needs them.',
  },
};

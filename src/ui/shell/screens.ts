import type { LucideIcon } from '@lucide/svelte';
import Boxes from '@lucide/svelte/icons/boxes';
import Brain from '@lucide/svelte/icons/brain';
import ChartLine from '@lucide/svelte/icons/chart-line';
import CirclePlay from '@lucide/svelte/icons/circle-play';
import FlaskConical from '@lucide/svelte/icons/flask-conical';
import GraduationCap from '@lucide/svelte/icons/graduation-cap';
import Library from '@lucide/svelte/icons/library-big';
import Microscope from '@lucide/svelte/icons/microscope';
import SlidersHorizontal from '@lucide/svelte/icons/sliders-horizontal';
import SquarePen from '@lucide/svelte/icons/square-pen';
import type { Component } from 'svelte';

interface Screen {
  /** The first part of the route. The component gets the second part, if any, as `item`. */
  id: string;
  label: string;
  icon: LucideIcon;
  load: () => Promise<{ default: Component<{ item: string | null }> }>;
}

/** An unknown route leads to the first of these. */
export const SCREENS: Screen[] = [
  { id: 'chat', label: 'New chat', icon: SquarePen, load: () => import('../chat/Chat.svelte') },
  {
    id: 'recorded',
    label: 'Recorded replies',
    icon: CirclePlay,
    load: () => import('../recorded/Recordings.svelte'),
  },
  {
    id: 'lessons',
    label: 'Lessons',
    icon: GraduationCap,
    load: () => import('../lessons/Lessons.svelte'),
  },
  {
    id: 'insights',
    label: 'Insights',
    icon: ChartLine,
    load: () => import('../insights/Insights.svelte'),
  },
  {
    id: 'experiments',
    label: 'Experiments',
    icon: FlaskConical,
    load: () => import('../experiments/Experiments.svelte'),
  },
  {
    id: 'probes',
    label: 'Probes',
    icon: Microscope,
    load: () => import('../probes/Probes.svelte'),
  },
  {
    id: 'tuning',
    label: 'Tuning',
    icon: SlidersHorizontal,
    load: () => import('../tuning/Tuning.svelte'),
  },
  { id: 'shelf', label: 'Shelf', icon: Library, load: () => import('../shelf/Shelf.svelte') },
  { id: 'memory', label: 'Memory', icon: Brain, load: () => import('../memory/Memory.svelte') },
  {
    id: 'models',
    label: 'Models',
    icon: Boxes,
    load: () => import('../models/screen/Models.svelte'),
  },
];

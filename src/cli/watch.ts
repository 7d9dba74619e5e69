import type { Command } from 'commander';
import { addSiteFlags, type SiteFlags, siteOf } from './site-flags.js';

const MORE_HELP = `
Secrets, from the environment:
  LAPWING_PASSWORD         for the console
  LAPWING_TOKEN            for programs, as "Authorization: Bearer TOKEN"
  LAPWING_WEBHOOK_SECRET   signs webhooks
  LAPWING_MQTT_PASSWORD    goes with the user name in an MQTT URL

Examples:
  lapwing watch --thermal flight.mp4
  lapwing watch --thermal rtsp://camera/stream --audio device:default --webhook https://example.org/hook
  lapwing watch site.yaml`;

export function registerWatch(program: Command): void {
  addSiteFlags(program.command('watch').description('watch live sources, with a console, alerts and a record'))
    .option('--json', 'print JSON Lines instead of readable lines')
    .addHelpText('after', MORE_HELP)
    .action(async (path: string | undefined, flags: SiteFlags & { readonly json?: boolean }) => {
      const site = await siteOf(path, flags);
      await (await import('./run-station.js')).runStation(site, flags);
    });
}

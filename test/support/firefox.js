import { execFileSync } from 'node:child_process';

/** The Firefox that $FIREFOX names, or else Debian's. */
export const firefoxPath = () =>
  process.env.FIREFOX ?? execFileSync('sh', ['-c', 'command -v firefox-esr'], { encoding: 'utf8' }).trim();

/** No background services, and no name look-ups: the proxy, which loopback pages bypass, is our own listener. */
export const firefoxSettings = (port) => ({
  'app.normandy.enabled': false,
  'app.update.enabled': false,
  'browser.newtabpage.enabled': false,
  'browser.region.network.url': '',
  'browser.safebrowsing.malware.enabled': false,
  'browser.safebrowsing.phishing.enabled': false,
  'datareporting.policy.dataSubmissionEnabled': false,
  'dom.push.connection.enabled': false,
  'extensions.update.enabled': false,
  'network.captive-portal-service.enabled': false,
  'network.connectivity-service.enabled': false,
  'network.dns.disabled': true,
  'network.proxy.allow_bypass': false,
  'network.proxy.failover_direct': false,
  'network.proxy.http': '127.0.0.1',
  'network.proxy.http_port': port,
  'network.proxy.ssl': '127.0.0.1',
  'network.proxy.ssl_port': port,
  'network.proxy.type': 1,
  'network.trr.mode': 5,
});

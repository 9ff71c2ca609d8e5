import { app, session } from 'electron';

/** The page goes nowhere, opens nothing and is granted nothing. Call before any window is made. */
export function lockDown(): void {
  session.defaultSession.setPermissionCheckHandler(() => false);
  session.defaultSession.setPermissionRequestHandler((_contents, _permission, grant) => grant(false));
  session.defaultSession.setDevicePermissionHandler(() => false);
  session.defaultSession.on('will-download', (event) => event.preventDefault());
  // A session fetches a dictionary from Google for each language, whatever its windows say of spelling.
  session.defaultSession.setSpellCheckerLanguages([]);
  // The content policy already forbids these. This holds even for a page that came without one.
  session.defaultSession.webRequest.onBeforeRequest(({ url }, answer) =>
    answer({ cancel: /^(https?|wss?|file):/.test(url) }),
  );
  app.on('web-contents-created', (_, contents) => {
    // Moving between screens changes only the fragment, which does not count as navigation.
    contents.on('will-frame-navigate', (event) => event.preventDefault());
    contents.on('will-attach-webview', (event) => event.preventDefault());
    contents.setWindowOpenHandler(() => ({ action: 'deny' }));
  });
}

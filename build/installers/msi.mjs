// What electron-builder has no option for in an MSI: the machine's PATH, and the policy's folder.
import fs from 'node:fs';

/** The system and administrators may write, and users read. Left alone, any user may write in ProgramData. */
const POLICY_ACCESS = 'O:BAD:P(A;OICI;FA;;;SY)(A;OICI;FA;;;BA)(A;OICI;0x1200a9;;;BU)';

/** @type {[RegExp, string][]} Each piece of WiX goes after its anchor. */
const ADDITIONS = [
  [
    /<Directory Id="TARGETDIR"[^>]*>/,
    '<Directory Id="CommonAppDataFolder"><Directory Id="POLICYFOLDER" Name="Lifeboat"/></Directory>',
  ],
  [
    /<File Name="lifeboat\.cmd"[^>]*\/>/,
    String.raw`<Environment Id="CommandLine" Name="PATH" Value="[APPLICATIONFOLDER]resources\bin" Action="set" Part="last" System="yes" Permanent="no"/>` +
      `<CreateFolder Directory="POLICYFOLDER"><PermissionEx Sddl="${POLICY_ACCESS}"/></CreateFolder>`,
  ],
];

/** @param {string} project The `.wxs` file. */
export function extendMsi(project) {
  let text = fs.readFileSync(project, 'utf8');
  for (const [anchor, addition] of ADDITIONS) {
    if (!anchor.test(text)) throw new Error(`${project} has nothing like ${anchor.source} to add to.`);
    text = text.replace(anchor, (found) => found + addition);
  }
  fs.writeFileSync(project, text);
}

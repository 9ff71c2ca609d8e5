// Every keyword that OpenSSH has or had, by what the built-in client does with it. Any other is handed over.

const words = (text: string): string[] => text.trim().toLowerCase().split(/\s+/);

/** Acted on, at least by handing over where that is called for. */
const HEEDED = words(`
  AddressFamily BatchMode BindAddress CanonicalDomains CanonicalizeFallbackLocal CanonicalizeHostname
  CanonicalizeMaxDots CanonicalizePermittedCNAMEs CertificateFile Ciphers ConnectionAttempts ConnectTimeout
  ControlPath GlobalKnownHostsFile GSSAPIAuthentication HostbasedAuthentication HostKeyAlgorithms HostKeyAlias
  HostName IdentitiesOnly IdentityAgent IdentityFile IgnoreUnknown KbdInteractiveAuthentication KexAlgorithms MACs
  NoHostAuthenticationForLocalhost NumberOfPasswordPrompts PasswordAuthentication Port PreferredAuthentications
  ProxyCommand ProxyJump ProxyUseFdpass PubkeyAcceptedAlgorithms PubkeyAuthentication RefuseConnection RequiredRSASize
  RevokedHostKeys StrictHostKeyChecking Tag UseKeychain User UserKnownHostsFile`);

/** They shape a person's session, or the `ssh` program itself. */
const FOR_A_TERMINAL = words(`
  AddKeysToAgent ChannelTimeout ClearAllForwardings ControlMaster ControlPersist DynamicForward
  EnableEscapeCommandline EscapeChar ExitOnForwardFailure FingerprintHash ForkAfterAuthentication ForwardAgent
  ForwardX11 ForwardX11Timeout ForwardX11Trusted GatewayPorts LocalCommand LocalForward LogLevel LogVerbose
  ObscureKeystrokeTiming PermitLocalCommand PermitRemoteOpen RemoteCommand RemoteForward RequestTTY SendEnv
  SessionType SetEnv StdinNull StreamLocalBindMask StreamLocalBindUnlink SyslogFacility Tunnel TunnelDevice
  VisualHostKey WarnWeakCrypto XAuthLocation`);

/** Lifeboat compresses, paces and watches the link itself, and keeps its own list of host keys. */
const DONE_ANOTHER_WAY = words(`
  CheckHostIP Compression HashKnownHosts IPQoS KeepAlive ProtocolKeepAlives ServerAliveCountMax ServerAliveInterval
  SetupTimeOut TCPKeepAlive UpdateHostKeys VerifyHostKeyDNS`);

/** They only tune kinds of sign-in that are handed over anyway. */
const FOR_OPENSSH_ALONE = words(`
  AppleMultipath CASignatureAlgorithms EnableSSHKeysign GSSAPIClientIdentity GSSAPIDelegateCredentials
  GSSAPIKexAlgorithms GSSAPIRenewalForcesRekey GSSAPIServerIdentity GSSAPITrustDns HostbasedAcceptedAlgorithms
  HostbasedKeyTypes SecurityKeyProvider`);

const OBSOLETE = words(`
  AFSTokenPassing Cipher CompressionLevel FallBackToRsh GlobalKnownHostsFile2 KerberosAuthentication
  KerberosTGTPassing Protocol RhostsAuthentication RhostsRSAAuthentication RSAAuthentication UseBlacklistedKeys
  UsePrivilegedPort UserKnownHostsFile2 UseRoaming UseRsh`);

export const WITHIN_REACH = new Set([
  ...HEEDED,
  ...FOR_A_TERMINAL,
  ...DONE_ANOTHER_WAY,
  ...FOR_OPENSSH_ALONE,
  ...OBSOLETE,
]);

/** Only OpenSSH can honour these, unless their value turns them off. */
export const OUT_OF_REACH = new Set(
  words(`
    BindInterface GSSAPIKeyExchange KbdInteractiveDevices KnownHostsCommand PKCS11Provider RekeyLimit
    VersionAddendum`),
);

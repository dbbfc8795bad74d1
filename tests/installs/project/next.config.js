// This only disables the update check. The package needs no setting.
export default { experimental: { agentUpgrade: false } };

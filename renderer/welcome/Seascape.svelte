<script lang="ts">
  const swell = (start: number, height: number): string =>
    `M${start} ${height}q40-20 80 0${'t80 0'.repeat(13)}V260H${start}z`;
</script>

<svg viewBox="0 0 960 260" preserveAspectRatio="xMidYMid slice" aria-hidden="true">
  <rect width="960" height="260" fill="#12304f" />
  {#each [130, 200, 280, 370, 470] as radius (radius)}
    <circle cx="480" cy="140" r={radius} fill="#6cb6ee" fill-opacity="0.045" />
  {/each}
  <path d={swell(-100, 176)} fill="#1a4a75" />
  <g fill="none" stroke-width="38">
    <circle cx="480" cy="132" r="88" stroke="#fff8ee" stroke-opacity="0.55" stroke-width="3" />
    <circle cx="480" cy="132" r="62" stroke="#fff8ee" />
    <circle
      cx="480"
      cy="132"
      r="62"
      stroke="#ff6a2b"
      pathLength="8"
      stroke-dasharray="1"
      stroke-dashoffset="-0.7"
    />
  </g>
  <path d={swell(-40, 198)} fill="#2f7fb8" fill-opacity="0.88" />
  <path d={swell(-85, 230)} fill="#1d5c8f" />
</svg>

<style>
  svg {
    display: block;
    width: 100%;
    height: 260px;
  }
</style>

<!-- @component The waterline along the foot of its positioned parent, in the current colour. -->
<script lang="ts"></script>

<svg viewBox="0 0 320 40" preserveAspectRatio="none" aria-hidden="true">
  <path d="M0 10q20-10 40 0t40 0 40 0 40 0 40 0 40 0 40 0 40 0v30H0z" />
  <path d="M-20 24q20-10 40 0t40 0 40 0 40 0 40 0 40 0 40 0 40 0 40 0v16H-20z" />
</svg>

<style>
  svg {
    position: absolute;
    inset: auto 0 0;
    width: 100%;
    height: 34px;
    fill: currentColor;
    fill-opacity: 0.09;
  }
</style>

<script lang="ts">
  let { size }: { size: number } = $props();
</script>

<img src="{import.meta.env.BASE_URL}icon.svg" alt="" width={size} height={size} />

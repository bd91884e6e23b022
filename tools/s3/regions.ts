// Amazon serves a bucket only at the address of the bucket's own region, so the grant has to hold all of those.

const AMAZON_ADDRESS = /^https:\/\/s3(\.[a-z\d-]+)?\.amazonaws\.com$/;
const AMAZON_REGIONS = `
  af-south-1 ap-east-1 ap-east-2 ap-northeast-1 ap-northeast-2 ap-northeast-3 ap-south-1 ap-south-2 ap-southeast-1
  ap-southeast-2 ap-southeast-3 ap-southeast-4 ap-southeast-5 ap-southeast-6 ap-southeast-7 ca-central-1 ca-west-1
  eu-central-1 eu-central-2 eu-north-1 eu-south-1 eu-south-2 eu-west-1 eu-west-2 eu-west-3 il-central-1 me-central-1
  me-south-1 mx-central-1 sa-east-1 us-east-1 us-east-2 us-west-1 us-west-2`.trim().split(/\s+/);

/** The address of a service for a bucket in this region; undefined for a region of Amazon's that is not known here. */
export function addressInRegion(url: string, region: string): string | undefined {
  if (!AMAZON_ADDRESS.test(url)) return url;
  return AMAZON_REGIONS.includes(region) ? `https://s3.${region}.amazonaws.com` : undefined;
}

/** Every address at which a service's buckets can be. */
export function addressesOf(url: string): string[] {
  return [...new Set([url, ...AMAZON_REGIONS.map((region) => addressInRegion(url, region)!)])];
}

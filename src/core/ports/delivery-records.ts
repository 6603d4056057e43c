export type DeliveryRecords = object;
